package dev.heapglass.report;

import dev.heapglass.graph.Graph;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.retention.Analysis;

/**
 * One object in a list.
 *
 * @param className as jmap prints it
 * @param description such as {@code byte[]}, {@code class com.acme.Shop} or {@code thread "main"}
 * @param heldBy its path on one line
 */
public record ObjectRow(
        long id,
        @Json.Name("class") String className,
        long shallowBytes,
        long retainedBytes,
        String description,
        String heldBy) {

    public static ObjectRow of(KeptGraph kept, int object) {
        Analysis analysis = kept.analysis();
        Graph graph = analysis.graph();
        return new ObjectRow(
                kept.id(object),
                graph.classOf(object).name(),
                graph.shallowBytes(object),
                analysis.dominators().retainedBytes(object),
                analysis.names().describe(object),
                analysis.paths().holder(object) == Graph.ROOT
                        ? "(root)"
                        : analysis.holders()
                                .pathTo(analysis.places().of(object))
                                .expression());
    }
}
