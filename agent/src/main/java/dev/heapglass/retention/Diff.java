package dev.heapglass.retention;

import dev.heapglass.retention.Snapshot.Count;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What changed between two snapshots. Each list has the greatest growth first, and no row without a change. */
public record Diff(List<Change> classes, List<Change> loaders, List<HolderChange> holders) {
    private static final Count NONE = new Count(0, 0);
    /** A field with this many owners is a part of what piles up, if they grow in number as its bytes do. */
    private static final int MANY_OWNERS = 4;

    /** The difference for a class or a loader, and its size now. */
    public record Change(String name, long instances, long bytes, long bytesNow) {}

    /** The difference that is due to a holder, and all that it holds now, direct memory included. */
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

    private static List<HolderChange> changes(HolderTree from, HolderTree to) {
        Map<String, HolderChange> byName = new HashMap<>();
        names(from.children(), to.children()).forEach(root -> blame(root, from.child(root), to.child(root), byName));
        return byName.values().stream()
                .filter(change -> change.bytes != 0 || change.directBytes != 0)
                .map(change -> new HolderChange(
                        change.name, change.instances, change.bytes, change.directBytes, to.bytesOf(change.name)))
                .sorted(Comparator.<HolderChange>comparingLong(change -> -change.bytes - change.directBytes)
                        .thenComparing(HolderChange::name))
                .toList();
    }

    /**
     * Puts the change from one subtree to the other down to {@code guilty}, but for what holders further down are to blame
     * for. So each byte is counted once, and for the field that gained entries: not for the fields that lead to it, nor for
     * those of its new entries.
     */
    private static void blame(String guilty, HolderTree from, HolderTree to, Map<String, HolderChange> byName) {
        add(guilty, from, to, byName);
        names(from.children(), to.children()).forEach(name -> {
            HolderTree before = from.child(name);
            HolderTree now = to.child(name);
            add(guilty, now, before, byName);
            blame(followsOwners(before, now) ? guilty : name, before, now, byName);
        });
    }

    private static boolean followsOwners(HolderTree from, HolderTree to) {
        long owners = Math.max(from.owners(), to.owners());
        double ownersChange = (double) Math.abs(to.owners() - from.owners()) / owners;
        double bytesChange =
                (double) Math.abs(to.allBytes() - from.allBytes()) / Math.max(from.allBytes(), to.allBytes());
        return owners >= MANY_OWNERS && 2 * ownersChange >= bytesChange;
    }

    private static void add(String name, HolderTree from, HolderTree to, Map<String, HolderChange> byName) {
        HolderChange sum = byName.getOrDefault(name, new HolderChange(name, 0, 0, 0, 0));
        byName.put(
                name,
                new HolderChange(
                        name,
                        sum.instances + to.objects() - from.objects(),
                        sum.bytes + to.bytes() - from.bytes(),
                        sum.directBytes + to.directBytes() - from.directBytes(),
                        0));
    }

    private static Stream<String> names(Map<String, ?> from, Map<String, ?> to) {
        return Stream.concat(from.keySet().stream(), to.keySet().stream())
                .distinct()
                .sorted();
    }
}
