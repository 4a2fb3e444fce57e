package dev.heapglass.retention;

import static dev.heapglass.retention.Places.TOP;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The largest holders, each under the holder that leads to it: the tree of places with only the steps that {@link
 * HolderPaths#ownName} names. It is small and on the heap. Methods recurse no deeper than places go.
 *
 * @param owners for a field, in how many objects or classes it is set; else 0
 * @param objects all on paths through this holder, as are the bytes
 */
public record HolderTree(
        String name, long owners, long objects, long bytes, long directBytes, Map<String, HolderTree> children) {

    static final HolderTree EMPTY = new HolderTree("", 0, 0, 0, 0, Map.of());

    private static final int MAX_HOLDERS = 1000;
    private static final int MIN_BYTES = 1024;
    /** A place with less than one part in this many of all memory counts for the holder above it. */
    private static final int FINEST_SHARE = 20_000;

    public static HolderTree of(Analysis analysis) {
        Places places = analysis.places();
        Builder top = new Builder("");
        top.add(places, TOP, 0);
        top.addBelow(analysis, TOP, Math.max(MIN_BYTES, top.allBytes() / FINEST_SHARE));
        long floor = top.flatten()
                .map(Builder::allBytes)
                .sorted(Comparator.reverseOrder())
                .skip(MAX_HOLDERS)
                .findFirst()
                .orElse(0L);
        return top.build(floor);
    }

    /** On the heap and in direct buffers. */
    public long allBytes() {
        return bytes + directBytes;
    }

    /** The bytes on paths through the holder of this name, wherever it is in the tree. */
    public long bytesOf(String holder) {
        return name.equals(holder)
                ? allBytes()
                : children.values().stream()
                        .mapToLong(child -> child.bytesOf(holder))
                        .sum();
    }

    HolderTree child(String holder) {
        return children.getOrDefault(holder, EMPTY);
    }

    private static final class Builder {
        private final String name;
        private final Map<String, Builder> children = new HashMap<>();
        private long owners;
        private long objects;
        private long bytes;
        private long directBytes;

        Builder(String name) {
            this.name = name;
        }

        long allBytes() {
            return bytes + directBytes;
        }

        void add(Places places, int place, long moreOwners) {
            owners += moreOwners;
            objects += places.heldCount(place);
            bytes += places.heldBytes(place);
            directBytes += places.heldDirectBytes(place);
        }

        void addBelow(Analysis analysis, int parent, long minBytes) {
            Places places = analysis.places();
            for (int place = places.firstChild(parent); place != TOP; place = places.nextSibling(place)) {
                if (places.heldBytes(place) + places.heldDirectBytes(place) >= minBytes) {
                    String holder = analysis.holders().ownName(place);
                    Builder nearest = holder == null ? this : children.computeIfAbsent(holder, Builder::new);
                    if (holder != null) {
                        boolean isField = places.via(place) == Via.FIELD || places.via(place) == Via.STATIC_FIELD;
                        nearest.add(places, place, isField ? places.count(place) : 0);
                    }
                    nearest.addBelow(analysis, place, minBytes);
                }
            }
        }

        Stream<Builder> flatten() {
            return Stream.concat(Stream.of(this), children.values().stream().flatMap(Builder::flatten));
        }

        HolderTree build(long floor) {
            Map<String, HolderTree> kept = new HashMap<>();
            children.values().stream()
                    .filter(child -> child.allBytes() > floor)
                    .forEach(child -> kept.put(child.name, child.build(floor)));
            return new HolderTree(name, owners, objects, bytes, directBytes, Map.copyOf(kept));
        }
    }
}
