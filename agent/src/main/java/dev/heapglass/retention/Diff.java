package dev.heapglass.retention;

import dev.heapglass.retention.HolderTotals.Total;
import dev.heapglass.retention.Snapshot.Count;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What changed between two snapshots. Each list has the greatest growth first, and no row without a change. */
public record Diff(List<Change> classes, List<Change> loaders, List<HolderChange> holders) {
    private static final Count NONE = new Count(0, 0);
    /** A holder whose own share of its growth is less than one part in this many only leads to the real one. */
    private static final int OWN_SHARE = 100;

    /** The difference for a class or a loader, and its size now. */
    public record Change(String name, long instances, long bytes, long bytesNow) {}

    /** The difference in everything on paths through a holder, and the size of that now, direct memory included. */
    public record HolderChange(String name, long instances, long bytes, long directBytes, long bytesNow) {}

    public static Diff between(Snapshot from, Snapshot to) {
        return new Diff(
                changes(from.byClass(), to.byClass()),
                changes(from.byLoader(), to.byLoader()),
                changes(from.holders(), to.holders()));
    }

    private static List<Change> changes(Map<String, Count> from, Map<String, Count> to) {
        return names(from, to)
                .map(name -> {
                    Count before = from.getOrDefault(name, NONE);
                    Count now = to.getOrDefault(name, NONE);
                    return new Change(
                            name, now.instances() - before.instances(), now.bytes() - before.bytes(), now.bytes());
                })
                .filter(change -> change.instances != 0 || change.bytes != 0)
                .sorted(Comparator.comparingLong(change -> -change.bytes))
                .toList();
    }

    private static List<HolderChange> changes(HolderTotals from, HolderTotals to) {
        return names(from.byName(), to.byName())
                .filter(name -> isReal(from, to, name))
                .map(name -> {
                    Total change = to.since(from, name);
                    long now = to.byName().getOrDefault(name, Total.NOTHING).allBytes();
                    return new HolderChange(name, change.objects(), change.bytes(), change.directBytes(), now);
                })
                .sorted(Comparator.comparingLong(change -> -change.bytes - change.directBytes))
                .toList();
    }

    private static boolean isReal(HolderTotals from, HolderTotals to, String name) {
        Total change = to.since(from, name);
        long doubt = (from.byName().containsKey(name) ? 0 : from.floorBytes())
                + (to.byName().containsKey(name) ? 0 : to.floorBytes());
        boolean ownObjects =
                change.ownObjects() != 0 && Math.abs(change.ownObjects()) * OWN_SHARE >= Math.abs(change.objects());
        boolean ownBytes = Math.abs(change.ownBytes()) * OWN_SHARE >= Math.abs(change.allBytes());
        return Math.abs(change.allBytes()) > doubt && (ownObjects || ownBytes || addsOwn(from, to, name));
    }

    /** A list that gained a tenth more elements has grown itself, however large each of them is. */
    private static boolean addsOwn(HolderTotals from, HolderTotals to, String name) {
        long before = from.byName().getOrDefault(name, Total.NOTHING).ownObjects();
        return Math.abs(to.since(from, name).ownObjects()) * 10 > before;
    }

    private static Stream<String> names(Map<String, ?> from, Map<String, ?> to) {
        return Stream.concat(from.keySet().stream(), to.keySet().stream())
                .distinct()
                .sorted();
    }
}
