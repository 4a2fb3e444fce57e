package dev.heapglass.graph;

import dev.heapglass.base.Progress;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;
import dev.heapglass.memory.NativeRuns;
import java.util.function.IntConsumer;

/**
 * The edges of a graph. The first edge into each object takes 8 bytes and comes from a smaller id, so these form a tree.
 * Each other edge, called extra, takes 12.
 */
public final class Edges {
    private final NativeInts parents;
    private final NativeInts labels;
    private final NativeInts extraFrom;
    private final NativeInts extraLabels;
    private final NativeInts extraTo;

    Edges(Columns columns) {
        parents = columns.zeros(1);
        labels = columns.zeros(1);
        extraFrom = columns.empty();
        extraLabels = columns.empty();
        extraTo = columns.empty();
    }

    /** Takes a batch from the walk. */
    void add(int count, int[] from, int[] edgeLabels, int[] to) {
        int next = parents.size();
        int last = next - 1;
        for (int i = 0; i < count; i++) {
            last = Math.max(last, to[i]);
        }
        parents.growTo(last + 1);
        labels.growTo(last + 1);
        for (int i = 0; i < count; i++) {
            if (to[i] == next) {
                parents.set(next, from[i]);
                labels.set(next++, edgeLabels[i]);
            } else {
                extraFrom.add(from[i]);
                extraLabels.add(edgeLabels[i]);
                extraTo.add(to[i]);
            }
        }
    }

    int size() {
        return parents.size();
    }

    void read(int start, int[] runParents, int[] runLabels) {
        NativeRuns.read(parents, start, runParents);
        NativeRuns.read(labels, start, runLabels);
    }

    /** The source of the first edge into {@code object}. */
    public int parent(int object) {
        return parents.get(object);
    }

    /** The label of the first edge into {@code object}: an offset, an index or a negative {@code Link}. */
    public int label(int object) {
        return labels.get(object);
    }

    public int extraCount() {
        return extraTo.size();
    }

    public int extraFrom(int edge) {
        return extraFrom.get(edge);
    }

    public int extraLabel(int edge) {
        return extraLabels.get(edge);
    }

    public int extraTo(int edge) {
        return extraTo.get(edge);
    }

    /** Is shown edges. */
    public interface Visitor {
        void edge(int from, int label, int to);
    }

    /** Shows every edge. */
    public void forEach(Visitor visitor) {
        for (int object = 1; object < size(); object++) {
            checkNowAndThen(object);
            visitor.edge(parent(object), label(object), object);
        }
        for (int edge = 0; edge < extraCount(); edge++) {
            checkNowAndThen(edge);
            visitor.edge(extraFrom(edge), extraLabel(edge), extraTo(edge));
        }
    }

    private static void checkNowAndThen(int index) {
        if (index % NativeRuns.LENGTH == 0) {
            Progress.checkThisThread();
        }
    }

    /** Scans for the edges that leave {@code object}: about a millisecond for each million objects. */
    public void forEachFrom(int object, Visitor visitor) {
        forEachChild(object, child -> visitor.edge(object, label(child), child));
        Columns.forEachEqual(extraFrom, 0, object, edge -> visitor.edge(object, extraLabel(edge), extraTo(edge)));
    }

    /** Scans for the objects whose first edge comes from {@code object}. */
    public void forEachChild(int object, IntConsumer child) {
        Columns.forEachEqual(parents, object + 1, object, child);
    }

    /** Scans the extra edges for those into {@code object}, after showing its first. */
    public void forEachTo(int object, Visitor visitor) {
        visitor.edge(parent(object), label(object), object);
        Columns.forEachEqual(extraTo, 0, object, edge -> visitor.edge(extraFrom(edge), extraLabel(edge), object));
    }
}
