package dev.heapglass.retention;

import static dev.heapglass.retention.Places.TOP;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What each holder has, by {@link Holders#holderName}, for the largest holders.
 *
 * @param floorBytes no holder that is left out has more
 */
public record HolderTotals(Map<String, Total> byName, long floorBytes) {
    private static final int MAX_HOLDERS = 1000;
    /** Most classes and static fields hold next to nothing, and naming them would be most of the work. */
    private static final int MIN_STATIC_BYTES = 1024;

    /**
     * One holder's objects.
     *
     * @param objects all on paths through the holder
     * @param ownObjects those for which no other holder is nearer
     */
    public record Total(long objects, long bytes, long directBytes, long ownObjects, long ownBytes) {
        static final Total NOTHING = new Total(0, 0, 0, 0, 0);

        Total plus(Total other, int sign) {
            return new Total(
                    objects + sign * other.objects,
                    bytes + sign * other.bytes,
                    directBytes + sign * other.directBytes,
                    ownObjects + sign * other.ownObjects,
                    ownBytes + sign * other.ownBytes);
        }

        /** On the heap and in direct buffers. */
        public long allBytes() {
            return bytes + directBytes;
        }
    }

    public static HolderTotals of(Analysis analysis) {
        Sums sums = new Sums(analysis.places(), analysis.holders(), new HashMap<>());
        sums.addChildren(TOP, null);
        List<Map.Entry<String, Total>> largest = sums.byName.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().allBytes()))
                .toList();
        long floor = largest.size() > MAX_HOLDERS
                ? largest.get(MAX_HOLDERS).getValue().allBytes()
                : 0;
        return new HolderTotals(
                largest.stream()
                        .limit(MAX_HOLDERS)
                        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)),
                Math.max(MIN_STATIC_BYTES, floor));
    }

    /** What {@code holder} has gained since {@code earlier}. If either leaves it out, that is off by up to its floor. */
    public Total since(HolderTotals earlier, String holder) {
        return byName.getOrDefault(holder, Total.NOTHING).plus(earlier.byName.getOrDefault(holder, Total.NOTHING), -1);
    }

    /** The holders on the way down to a place, nearest first. */
    private record Above(String name, @Nullable Above next) {
        boolean contains(String holder) {
            return name.equals(holder) || (next != null && next.contains(holder));
        }
    }

    private record Sums(Places places, Holders holders, Map<String, Total> byName) {
        /** Recurses no deeper than places go, which is a few dozen steps. */
        void addChildren(int parent, @Nullable Above above) {
            for (int place = places.firstChild(parent); place != TOP; place = places.nextSibling(place)) {
                boolean isStatic = places.via(place) == Via.ROOT_CLASS || places.via(place) == Via.STATIC_FIELD;
                if (!isStatic || places.heldBytes(place) + places.heldDirectBytes(place) >= MIN_STATIC_BYTES) {
                    addChildren(place, add(place, above));
                }
            }
        }

        private @Nullable Above add(int place, @Nullable Above above) {
            String name = holders.ownName(place);
            if (name != null && (above == null || !above.contains(name))) {
                add(
                        name,
                        new Total(
                                places.heldCount(place), places.heldBytes(place), places.heldDirectBytes(place), 0, 0));
            }
            Above nearest = name == null ? above : new Above(name, above);
            if (nearest != null) {
                add(nearest.name, new Total(0, 0, 0, places.count(place), places.bytes(place)));
            }
            return nearest;
        }

        private void add(String name, Total more) {
            byName.merge(name, more, (a, b) -> a.plus(b, 1));
        }
    }
}
