package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.graph.Graph;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.retention.Analysis;
import dev.heapglass.retention.LargestEdges;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One object with its path and its references in both directions. It has no field value but references.
 *
 * @param dominator null at the top of the dominator tree
 * @param fields what it refers to, those that retain most first
 */
public record ObjectReport(
        long id,
        @Json.Name("class") String className,
        String description,
        String loader,
        long shallowBytes,
        long retainedBytes,
        @Nullable ObjectRow dominator,
        PathReport path,
        long fieldCount,
        List<Neighbour> fields,
        long referrerCount,
        List<Neighbour> referrers)
        implements GraphReport {

    /** The object at the other end of an edge. A root has the id 0. */
    public record Neighbour(
            String edge,
            long id,
            @Json.Name("class") @Nullable String className,
            String description,
            long retainedBytes) {}

    public static ObjectReport of(KeptGraph kept, int object, int top) {
        Analysis analysis = kept.analysis();
        Graph graph = analysis.graph();
        LargestEdges out = LargestEdges.from(analysis, object, top);
        LargestEdges in = LargestEdges.to(analysis, object, top);
        int dominator = analysis.dominators().of(object);
        return new ObjectReport(
                kept.id(object),
                graph.classOf(object).name(),
                analysis.names().describe(object),
                graph.classOf(object).loader(),
                graph.shallowBytes(object),
                analysis.dominators().retainedBytes(object),
                dominator == Graph.ROOT ? null : ObjectRow.of(kept, dominator),
                PathReport.of(kept, analysis.holders().pathOf(object)),
                out.count(),
                out.edges().stream()
                        .map(edge -> neighbour(kept, edge, edge.to()))
                        .toList(),
                in.count(),
                in.edges().stream()
                        .map(edge -> neighbour(kept, edge, edge.from()))
                        .toList());
    }

    private static Neighbour neighbour(KeptGraph kept, LargestEdges.Edge edge, int other) {
        Analysis analysis = kept.analysis();
        String name = analysis.names().edge(edge.from(), edge.label());
        if (other == Graph.ROOT) {
            return new Neighbour(name, 0, null, "(root)", 0);
        }
        return new Neighbour(
                name,
                kept.id(other),
                analysis.graph().classOf(other).name(),
                analysis.names().describe(other),
                analysis.dominators().retainedBytes(other));
    }

    @Override
    public void print(Text text) {
        text.format("%s  id %d", description, id)
                .format("  class      %s, loader %s", className, loader)
                .format("  size       %s itself, %s retained", Units.bytes(shallowBytes), Units.bytes(retainedBytes))
                .format(
                        "  dominator  %s",
                        dominator == null
                                ? "none: no single object holds it"
                                : dominator.description() + "  id " + dominator.id())
                .blank()
                .line("Path" + path.weakness());
        path.print(text, "  ");
        print(text, "Refers to", fields, fieldCount);
        print(text, "Referred to by", referrers, referrerCount);
    }

    private static void print(Text text, String title, List<Neighbour> neighbours, long count) {
        text.blank().line(title + " " + (count == 0 ? "nothing" : Plural.of(count, "object")));
        if (count == 0) {
            return;
        }
        Table table = new Table().right("id").right("retained").left("through").left("object");
        for (Neighbour row : neighbours) {
            table.row(
                    row.id == 0 ? null : row.id,
                    row.id == 0 ? null : Units.bytes(row.retainedBytes),
                    row.edge,
                    row.description);
        }
        text.table(table);
        if (count > neighbours.size()) {
            text.format("... and %s more", Units.count(count - neighbours.size()));
        }
    }
}
