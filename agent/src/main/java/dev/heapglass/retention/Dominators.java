package dev.heapglass.retention;

import dev.heapglass.base.Progress;
import dev.heapglass.graph.Block;
import dev.heapglass.graph.Edges;
import dev.heapglass.graph.Graph;
import dev.heapglass.memory.Bits;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;
import dev.heapglass.memory.NativeRuns;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The dominator tree with exact retained sizes: 4 bytes an object, or 8 from 32 GB of heap on. An object's dominator has a
 * smaller id than itself, so one backward pass sums any quantity over the tree.
 */
public final class Dominators {
    private final Graph graph;
    private final Edges edges;
    private final Bits.Ranks nodeByObject;
    private final NativeInts objectByNode;
    private final NativeInts dominatorByNode;
    private final Columns columns;
    /** Retained 8-byte words: the low half, unsigned. */
    private final NativeInts lowWords;

    private @Nullable NativeInts highWords;

    /** Sizes are zero until {@link #sumRetainedSizes} has run; {@code column} must be all zeros by then. */
    Dominators(Graph graph, Skeleton skeleton, NativeInts column, Columns lasting, Progress progress) {
        this.graph = graph;
        edges = graph.edges();
        nodeByObject = skeleton.nodeByObject;
        objectByNode = skeleton.objectByNode;
        columns = lasting;
        lowWords = column;
        dominatorByNode = lasting.zeros(skeleton.size());
        try (Columns scratch = graph.newColumns()) {
            SemiNca.run(skeleton, edges, dominatorByNode, scratch, progress);
        }
    }

    void sumRetainedSizes(Progress progress) {
        Block block = new Block(graph);
        int[] low = new int[Block.LENGTH];
        long[] retained = new long[Block.LENGTH];
        int node = objectByNode.size() - 1;
        for (int start = NativeRuns.startOf(graph.size() - 1); start >= 0; start -= Block.LENGTH) {
            progress.checkCancelled();
            int count = block.load(start);
            for (; node > 0 && objectByNode.get(node) >= start; node--) {
                block.parents[objectByNode.get(node) - start] = dominatorByNode.get(node);
            }
            readRetainedBytes(start, low, retained);
            sumBlock(start, count, block, retained);
        }
    }

    /** {@code retained} has what later blocks have added, and the block's parents are dominators. */
    private void sumBlock(int start, int count, Block block, long[] retained) {
        for (int i = count - 1; i >= 0; i--) {
            long bytes = retained[i] + block.bytes[i];
            int dominator = block.parents[i];
            setWords(start + i, bytes >>> 3);
            if (dominator >= start) {
                retained[dominator - start] += bytes;
            } else {
                setWords(dominator, words(dominator) + (bytes >>> 3));
            }
        }
    }

    /** The retained sizes of a block. {@code scratch} is as long as one. */
    void readRetainedBytes(int start, int[] scratch, long[] retained) {
        int count = NativeRuns.read(lowWords, start, scratch);
        for (int i = 0; i < count; i++) {
            retained[i] = highWords == null ? Integer.toUnsignedLong(scratch[i]) << 3 : retainedBytes(start + i);
        }
    }

    private long words(int object) {
        long low = Integer.toUnsignedLong(lowWords.get(object));
        return highWords == null ? low : (long) highWords.get(object) << 32 | low;
    }

    private void setWords(int object, long words) {
        lowWords.set(object, (int) words);
        if (words >>> 32 != 0) {
            if (highWords == null) {
                highWords = columns.zeros(graph.size());
            }
            highWords.set(object, (int) (words >>> 32));
        }
    }

    /** The nearest object through which every path to {@code object} goes, or {@link Graph#ROOT}. */
    public int of(int object) {
        int node = nodeByObject.of(object);
        return node < 0 ? edges.parent(object) : dominatorByNode.get(node);
    }

    /** The bytes that would be freed with {@code object}, its own included. For the root, the size of the graph. */
    public long retainedBytes(int object) {
        return words(object) << 3;
    }

    /** Scans for the objects that {@code dominator} dominates immediately: about a millisecond for each million. */
    public void forEachChild(int dominator, IntConsumer child) {
        edges.forEachChild(dominator, object -> {
            if (nodeByObject.of(object) < 0) {
                child.accept(object);
            }
        });
        Columns.forEachEqual(dominatorByNode, 1, dominator, node -> child.accept(objectByNode.get(node)));
    }
}
