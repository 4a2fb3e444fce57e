package dev.heapglass.retention;

import dev.heapglass.graph.Bits;
import dev.heapglass.graph.Columns;
import dev.heapglass.graph.Edges;
import dev.heapglass.graph.Graph;
import dev.heapglass.vm.NativeInts;
import dev.heapglass.walk.Link;
import dev.heapglass.walk.Progress;

/**
 * For each object, the last edge of its best path from a root: of the strongest kind, and then the shortest once
 * collections are folded. The source of that edge is the object's holder; it may have a greater id.
 */
public final class ShortestPaths {
    private static final int BUCKETS = Skeleton.MAX_WEIGHT + 1;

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
        NativeInts distances = scratch.zeros(skeleton.size());
        // Pairs of a node and the index of the next pair in its bucket. The one at 2 is the root's.
        NativeInts queued = scratch.zeros(4);
        int[] buckets = new int[BUCKETS];
        buckets[1] = 2;
        distances.set(0, 1);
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
                if (distances.get(node) != distance) {
                    continue;
                }
                for (int edge = skeleton.starts.get(node), end = skeleton.starts.get(node + 1); edge < end; edge++) {
                    int weight = skeleton.weights.get(edge);
                    int target = skeleton.targets.get(edge);
                    int known = distances.get(target);
                    if (weight >= 0 && (known == 0 || distance + weight < known)) {
                        int bucket = (distance + weight) % BUCKETS;
                        distances.set(target, distance + weight);
                        originByNode.set(target, skeleton.origins.get(edge));
                        queued.add(target);
                        queued.add(buckets[bucket]);
                        buckets[bucket] = queued.size() - 2;
                        waiting++;
                    }
                }
            }
        }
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
