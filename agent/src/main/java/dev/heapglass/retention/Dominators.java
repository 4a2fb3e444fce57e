package dev.heapglass.retention;

import static dev.heapglass.graph.Graph.ROOT;

import dev.heapglass.graph.Bits;
import dev.heapglass.graph.Columns;
import dev.heapglass.graph.Edges;
import dev.heapglass.graph.Graph;
import dev.heapglass.vm.NativeInts;
import dev.heapglass.walk.Progress;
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
        int node = objectByNode.size() - 1;
        int nodeObject = objectByNode.get(node);
        for (int object = graph.size() - 1; object > ROOT; object--) {
            Analysis.tick(progress, object);
            int dominator;
            if (object == nodeObject) {
                dominator = dominatorByNode.get(node);
                nodeObject = objectByNode.get(--node);
            } else {
                dominator = edges.parent(object);
            }
            long words = words(object) + (graph.shallowBytes(object) >>> 3);
            setWords(object, words);
            setWords(dominator, words(dominator) + words);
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
        for (int object = dominator + 1; object < graph.size(); object++) {
            if (edges.parent(object) == dominator && nodeByObject.of(object) < 0) {
                child.accept(object);
            }
        }
        for (int node = 1; node < objectByNode.size(); node++) {
            if (dominatorByNode.get(node) == dominator) {
                child.accept(objectByNode.get(node));
            }
        }
    }
}
