package dev.heapglass.retention;

import dev.heapglass.graph.Graph;
import dev.heapglass.walk.Link;
import java.util.List;

/**
 * The edges that leave or enter an object, those whose other end retains most first. Each takes a scan of the graph.
 *
 * @param count how many there are, listed or not
 */
public record LargestEdges(List<Edge> edges, long count) {
    /** See {@code GraphSink} for labels. */
    public record Edge(int from, int label, int to) {}

    /** Without the edge to its class, which every object has. */
    public static LargestEdges from(Analysis analysis, int object, int top) {
        Largest largest = new Largest(top);
        analysis.graph().edges().forEachFrom(object, (from, label, to) -> {
            if (label != Link.CLASS.label()) {
                largest.offer(to, label, analysis.dominators().retainedBytes(to));
            }
        });
        return new LargestEdges(largest.items((to, label) -> new Edge(object, label, to)), largest.count());
    }

    /** For a class, its instances are among them. */
    public static LargestEdges to(Analysis analysis, int object, int top) {
        Graph graph = analysis.graph();
        Dominators dominators = analysis.dominators();
        Largest largest = new Largest(top);
        graph.edges().forEachTo(object, (from, label, to) -> {
            if (label != Link.CLASS.label()) {
                largest.offer(from, label, dominators.retainedBytes(from));
            }
        });
        if (graph.classes().isMirror(object)) {
            boolean[] types = new boolean[graph.classes().typeCount()];
            for (int type = 0; type < types.length; type++) {
                types[type] = graph.classes().mirrorOf(type) == object;
            }
            graph.forEachInstance(
                    types, from -> largest.offer(from, Link.CLASS.label(), dominators.retainedBytes(from)));
        }
        return new LargestEdges(largest.items((from, label) -> new Edge(from, label, object)), largest.count());
    }
}
