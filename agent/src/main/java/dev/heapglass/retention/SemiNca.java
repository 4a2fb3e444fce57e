package dev.heapglass.retention;

import dev.heapglass.base.Progress;
import dev.heapglass.graph.Edges;
import dev.heapglass.memory.Bits;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;

/**
 * The dominators of a skeleton, by the Semi-NCA algorithm of Georgiadis, Tarjan and Werneck. Its search for common
 * ancestors uses Myers's jump pointers here, so that no shape of heap takes more than O(m log n).
 *
 * <p>Vertices are depth-first numbers, from 1. Each has four ints in one cache line, which change their use between phases.
 */
final class SemiNca {
    private static final int WIDTH = 4;
    /** The depth-first parent, and in the end the immediate dominator. */
    private static final int PARENT = 0;
    /** While semidominators are sought: the compressed ancestor, and the least semidominator on the way to it. */
    private static final int ANCESTOR = 1;

    private static final int LEAST = 2;
    /** Until then, the head of the list of predecessors with a greater number. */
    private static final int PREDECESSORS = 3;
    /** Afterwards. */
    private static final int JUMP = 1;

    private static final int DEPTH = 2;
    private static final int SEMIDOMINATOR = 3;
    /** Last of all. */
    private static final int OBJECT = 1;

    private final Skeleton skeleton;
    private final Progress progress;
    private final NativeInts vertexByNode;
    private final NativeInts vertices;
    /** Pairs of a vertex and the index of the next pair. */
    private final NativeInts predecessors;
    /** The vertices that can be entered, from outside what they dominate, by more than one edge. */
    private final Bits joins;

    private final NativeInts stack;

    private SemiNca(Skeleton skeleton, Columns scratch, Progress progress) {
        this.skeleton = skeleton;
        this.progress = progress;
        vertexByNode = scratch.zeros(skeleton.size());
        vertices = scratch.zeros((skeleton.size() + 1L) * WIDTH);
        predecessors = scratch.zeros(2);
        joins = new Bits(scratch, skeleton.size() + 1);
        stack = scratch.empty();
    }

    /** Fills {@code dominatorByNode} with the object that immediately dominates each node's object. */
    static void run(Skeleton skeleton, Edges edges, NativeInts dominatorByNode, Columns scratch, Progress progress) {
        SemiNca run = new SemiNca(skeleton, scratch, progress);
        run.number();
        run.findSemidominators();
        run.findDominators();
        run.translate(edges, dominatorByNode);
    }

    private void number() {
        int last = 1;
        int vertex = 1;
        int edge = skeleton.starts.get(0);
        int end = skeleton.starts.get(1);
        int top = 0;
        vertexByNode.set(0, vertex);
        while (edge < end || top > 0) {
            if (edge == end) {
                end = stack.get(--top);
                edge = stack.get(--top);
                vertex = stack.get(--top);
                continue;
            }
            Analysis.tick(progress, edge);
            int node = skeleton.targets.get(edge++);
            int target = vertexByNode.get(node);
            if (target == 0) {
                if (edge < end) {
                    top = push(push(push(top, vertex), edge), end);
                }
                vertexByNode.set(node, ++last);
                set(last, PARENT, vertex);
                set(last, ANCESTOR, vertex);
                set(last, LEAST, vertex);
                vertex = last;
                edge = skeleton.starts.get(node);
                end = skeleton.starts.get(node + 1);
            } else if (vertex < target) {
                joins.add(target);
                set(target, LEAST, Math.min(vertex, get(target, LEAST)));
            } else if (vertex > target) {
                predecessors.add(vertex);
                predecessors.add(get(target, PREDECESSORS));
                set(target, PREDECESSORS, predecessors.size() - 2);
            }
        }
    }

    private void findSemidominators() {
        for (int vertex = skeleton.size(); vertex > 1; vertex--) {
            Analysis.tick(progress, vertex);
            int least = get(vertex, LEAST);
            for (int pair = get(vertex, PREDECESSORS); pair != 0; pair = predecessors.get(pair + 1)) {
                int candidate = leastAbove(predecessors.get(pair), vertex);
                if (candidate < vertex) {
                    joins.add(vertex);
                    least = Math.min(least, candidate);
                }
            }
            set(vertex, LEAST, least);
            set(vertex, SEMIDOMINATOR, least);
        }
    }

    /** The least semidominator among {@code vertex} and its ancestors greater than {@code limit}. Compresses the path. */
    private int leastAbove(int vertex, int limit) {
        int top = 0;
        int highest = vertex;
        for (int ancestor = get(highest, ANCESTOR); ancestor > limit; ancestor = get(highest, ANCESTOR)) {
            top = push(top, highest);
            highest = ancestor;
        }
        int beyond = get(highest, ANCESTOR);
        int least = get(highest, LEAST);
        while (top > 0) {
            int lower = stack.get(--top);
            least = Math.min(least, get(lower, LEAST));
            set(lower, LEAST, least);
            set(lower, ANCESTOR, beyond);
        }
        return least;
    }

    private void findDominators() {
        set(1, JUMP, 1);
        set(1, DEPTH, 0);
        for (int vertex = 2; vertex <= skeleton.size(); vertex++) {
            Analysis.tick(progress, vertex);
            int semidominator = get(vertex, SEMIDOMINATOR);
            int dominator = get(vertex, PARENT);
            while (dominator > semidominator) {
                int jump = get(dominator, JUMP);
                dominator = jump >= semidominator ? jump : get(dominator, PARENT);
            }
            int jump = get(dominator, JUMP);
            int farther = get(jump, JUMP);
            int depth = get(dominator, DEPTH);
            boolean even = depth - get(jump, DEPTH) == get(jump, DEPTH) - get(farther, DEPTH);
            set(vertex, PARENT, dominator);
            set(vertex, JUMP, even ? farther : dominator);
            set(vertex, DEPTH, depth + 1);
        }
    }

    /** An object with one way in is dominated by the source of the walk's first edge into it, which may be no node. */
    private void translate(Edges edges, NativeInts dominatorByNode) {
        for (int node = 0; node < skeleton.size(); node++) {
            set(vertexByNode.get(node), OBJECT, skeleton.objectByNode.get(node));
        }
        for (int node = 1; node < skeleton.size(); node++) {
            int vertex = vertexByNode.get(node);
            dominatorByNode.set(
                    node,
                    joins.has(vertex)
                            ? get(get(vertex, PARENT), OBJECT)
                            : edges.parent(skeleton.objectByNode.get(node)));
        }
    }

    private int push(int top, int value) {
        stack.growTo(top + 1);
        stack.set(top, value);
        return top + 1;
    }

    private int get(int vertex, int field) {
        return vertices.get(vertex * WIDTH + field);
    }

    private void set(int vertex, int field, int value) {
        vertices.set(vertex * WIDTH + field, value);
    }
}
