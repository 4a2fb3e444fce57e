package dev.heapglass.leaks;

import dev.heapglass.graph.Graph;
import dev.heapglass.graph.Notes;
import dev.heapglass.memory.Bits;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.HashIndex;
import dev.heapglass.memory.NativeInts;
import dev.heapglass.retention.Analysis;
import dev.heapglass.retention.Largest;
import dev.heapglass.retention.MergedPaths;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The objects with the same content as another. In each group, all but one count as waste, with what they retain.
 *
 * @param byHolder the paths of the wasted copies
 */
public record Duplicates(MergedPaths byHolder, long groupCount, List<Group> largest) {
    /** A group's record: the note of its first member, a later member, their number, and their wasted 8-byte words. */
    private static final int NOTE = 0;

    private static final int EXAMPLE = 1;
    private static final int COPIES = 2;
    private static final int LOW_WORDS = 3;
    private static final int HIGH_WORDS = 4;
    private static final int WIDTH = 5;

    /** So that about one unique hash in eight passes the filter. */
    private static final int FILTER_BITS_PER_NOTE = 8;

    /** {@code copies} equal objects. {@code hash} is the host's data, and must not leave the process. */
    public record Group(int example, long copies, long wastedBytes, long hash) {}

    /** Among the objects in {@code hashes} that pass {@code counts}. */
    static Duplicates of(Analysis analysis, Notes hashes, IntPredicate counts, int top) {
        try (Columns scratch = analysis.graph().newColumns()) {
            NativeInts groups = scratch.zeros(WIDTH);
            MergedPaths byHolder =
                    MergedPaths.of(analysis, top, wasted -> group(analysis, hashes, counts, groups, wasted));
            Largest largest = new Largest(top);
            for (int group = WIDTH; group < groups.size(); group += WIDTH) {
                if (groups.get(group + COPIES) > 1) {
                    largest.offer(group, wastedBytes(groups, group));
                }
            }
            List<Group> rows = largest.items().stream()
                    .map(group -> new Group(
                            groups.get(group + EXAMPLE),
                            groups.get(group + COPIES),
                            wastedBytes(groups, group),
                            hashes.value(groups.get(group + NOTE))))
                    .toList();
            return new Duplicates(byHolder, largest.count(), rows);
        }
    }

    private static void group(
            Analysis analysis, Notes hashes, IntPredicate counts, NativeInts groups, MergedPaths.Members wasted) {
        Graph graph = analysis.graph();
        try (Columns scratch = graph.newColumns()) {
            // Most contents are unique. Two sets of bits rule those out at a fraction of the table's time and memory.
            int bits = (int) Math.min(Integer.MAX_VALUE, (hashes.size() + 1L) * FILTER_BITS_PER_NOTE);
            Bits once = new Bits(scratch, bits);
            Bits twice = new Bits(scratch, bits);
            for (int note = 0; note < hashes.size(); note++) {
                int bit = bit(hashes.value(note), bits);
                if (counts.test(hashes.object(note)) && !once.add(bit)) {
                    twice.add(bit);
                }
            }
            HashIndex groupByHash = new HashIndex(scratch);
            for (int note = 0; note < hashes.size(); note++) {
                long hash = hashes.value(note);
                int object = hashes.object(note);
                if (!twice.has(bit(hash, bits)) || !counts.test(object)) {
                    continue;
                }
                int group = groupByHash.find((int) hash, found -> hashes.value(groups.get(found + NOTE)) == hash);
                if (group == 0) {
                    group = groups.size();
                    groups.growTo(group + WIDTH);
                    groups.set(group + NOTE, note);
                    groupByHash.add((int) hash, group);
                } else {
                    long bytes = analysis.dominators().retainedBytes(object);
                    long words = (wastedBytes(groups, group) + bytes) >>> 3;
                    groups.set(group + LOW_WORDS, (int) words);
                    groups.set(group + HIGH_WORDS, (int) (words >>> 32));
                    groups.set(group + EXAMPLE, object);
                    wasted.add(object, bytes);
                }
                groups.set(group + COPIES, groups.get(group + COPIES) + 1);
            }
        }
    }

    private static int bit(long hash, int bits) {
        return (int) (((hash >>> 32) * bits) >>> 32);
    }

    private static long wastedBytes(NativeInts groups, int group) {
        return ((long) groups.get(group + HIGH_WORDS) << 32 | Integer.toUnsignedLong(groups.get(group + LOW_WORDS)))
                << 3;
    }
}
