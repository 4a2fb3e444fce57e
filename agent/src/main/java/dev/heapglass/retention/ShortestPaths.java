package dev.heapglass.retention;

import dev.heapglass.base.Progress;
import dev.heapglass.graph.Edges;
import dev.heapglass.graph.Graph;
import dev.heapglass.memory.Bits;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;
import dev.heapglass.walk.Link;

/**
 * For each object, the last edge of its best path from a root: of the strongest kind, and then the shortest once
 * collections are folded. The source of that edge is the object's holder; it may have a greater id.
 */
public final class ShortestPaths {
    private static final int BUCKETS = PathWeights.MAX_WEIGHT + 1;

    private final Edges edges;
    private final Bits.Ranks nodeByObject;
    private final NativeInts originByNode;
    /** The objects whose best edge is not the walk's first. */
    private final Bits rerouted;

    ShortestPaths(Graph graph, Skeleton skeleton, Columns lasting, Progress progress) {
        edges = graph.edges();
        nodeByObject = skeleton.nodeByObject;
        originByNode = lasting.zeros(skeleton.size());
        try (Columns scratch = graph.newColumns()) {
            search(skeleton, scratch, progress);
        }
        rerouted = new Bits(lasting, graph.size());
        for (int node = 1; node < skeleton.size(); node++) {
            if (originByNode.get(node) != Skeleton.FIRST_EDGE) {
                rerouted.add(skeleton.objectByNode.get(node));
            }
        }
    }

    /** Dijkstra's algorithm with Dial's ring of buckets. Distances count from 1, so that 0 means not reached. */
    private void search(Skeleton skeleton, Columns scratch, Progress progress) {
        // For each node, its distance and the signature of its path.
        NativeInts best = scratch.zeros(2L * skeleton.size());
        // Pairs of a node and the index of the next pair in its bucket. The one at 2 is the root's.
        NativeInts queued = scratch.zeros(4);
        int[] buckets = new int[BUCKETS];
        buckets[1] = 2;
        best.set(0, 1);
        int waiting = 1;
        for (int distance = 1; waiting > 0; ) {
            int pair = buckets[distance % BUCKETS];
            if (pair == 0) {
                distance++;
                continue;
            }
            // The whole bucket is taken at once: then the next node is known early, and cache misses overlap.
            buckets[distance % BUCKETS] = 0;
            for (; pair != 0; pair = queued.get(pair + 1)) {
                Analysis.tick(progress, pair);
                waiting--;
                int node = queued.get(pair);
                if (best.get(2 * node) != distance) {
                    continue;
                }
                for (int edge = skeleton.starts.get(node), end = skeleton.starts.get(node + 1); edge < end; edge++) {
                    int way = skeleton.ways.get(edge);
                    int target = skeleton.targets.get(edge);
                    int reach = distance + PathWeights.weight(way);
                    if (way >= 0 && improves(best, node, target, reach, way, skeleton.origins.get(edge))) {
                        int bucket = reach % BUCKETS;
                        queued.add(target);
                        queued.add(buckets[bucket]);
                        buckets[bucket] = queued.size() - 2;
                        waiting++;
                    }
                }
            }
        }
    }

    /** Takes the edge if it is better, and returns whether that brought its target nearer. */
    private boolean improves(NativeInts best, int source, int target, int reach, int way, int origin) {
        int known = best.get(2 * target);
        int signature = PathWeights.sum(best.get(2 * source + 1), PathWeights.signature(way));
        boolean nearer = known == 0 || reach < known;
        // Over an edge of no weight, the target may have been left already, and a change could close a cycle.
        if (nearer || (reach == known && PathWeights.weight(way) > 0 && signature < best.get(2 * target + 1))) {
            best.set(2 * target, reach);
            best.set(2 * target + 1, signature);
            originByNode.set(target, origin);
        }
        return nearer;
    }

    /** The object before {@code object} on its path, or {@link Graph#ROOT}. */
    public int holder(int object) {
        if (!rerouted.has(object)) {
            return edges.parent(object);
        }
        int origin = originByNode.get(nodeByObject.of(object));
        return origin >= 0 ? edges.extraFrom(origin) : ~origin;
    }

    /** The least object from {@code from} on whose best edge is not its first, or -1. */
    int nextRerouted(int from) {
        return rerouted.next(from);
    }

    /** The label of the edge from the holder. */
    public int label(int object) {
        if (!rerouted.has(object)) {
            return edges.label(object);
        }
        int origin = originByNode.get(nodeByObject.of(object));
        return origin >= 0 ? edges.extraLabel(origin) : Link.CLASS.label();
    }
}
