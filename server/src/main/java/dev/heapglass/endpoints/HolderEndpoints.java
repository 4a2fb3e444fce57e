package dev.heapglass.endpoints;

import static dev.heapglass.endpoints.GraphReplies.FRESH;
import static dev.heapglass.endpoints.GraphReplies.TOP;
import static dev.heapglass.endpoints.GraphReplies.UNDER;
import static dev.heapglass.endpoints.GraphReplies.VALUES;

import dev.heapglass.api.ClassPattern;
import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Param;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.graph.Graph;
import dev.heapglass.inspect.Graphs;
import dev.heapglass.inspect.Inspector;
import dev.heapglass.inspect.Values;
import dev.heapglass.report.DominatorReport;
import dev.heapglass.report.GraphAge;
import dev.heapglass.report.Json;
import dev.heapglass.report.ObjectReport;
import dev.heapglass.report.ObjectValuesReport;
import dev.heapglass.report.PathsReport;
import dev.heapglass.retention.MergedPaths;
import dev.heapglass.values.Reading;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Who holds the memory, and what grew. */
public final class HolderEndpoints implements Endpoints {
    private static final Param<Long> ID = GraphReplies.id("id", "the object");
    private static final int DEFAULT_ROWS = 20;
    private static final int DEFAULT_PATHS = 10;

    private final Inspector inspector;
    private final Graphs graphs;
    private final GraphReplies replies;

    public HolderEndpoints(Inspector inspector) {
        this.inspector = inspector;
        graphs = new Graphs(inspector, Graphs.DEFAULT_KEEP);
        replies = new GraphReplies(graphs);
    }

    /** For other views of the same graph. */
    public GraphReplies replies() {
        return replies;
    }

    @Override
    public List<Endpoint> endpoints() {
        Stream<Endpoint> drillDown = Stream.of(
                Endpoint.get(
                                "/paths",
                                "Who holds a class's objects: paths from roots, merged and weighted by bytes.",
                                this::paths)
                        .params(Param.CLASS, TOP, FRESH)
                        .example("/paths?class=java.lang.String"),
                Endpoint.get("/dominators", "Retained sizes: the dominator tree, a level at a time.", this::dominators)
                        .params(UNDER, Param.CLASS, TOP, FRESH)
                        .example("/dominators?top=10"),
                Endpoint.get("/objects/{id}", "One object: its path, its fields and its referrers.", this::object)
                        .params(TOP, VALUES)
                        .example("/objects/1"),
                Endpoint.get(
                                "/graph",
                                "Whether a graph is kept, and how old it is. Never starts a walk.",
                                request -> status())
                        .quick(),
                Endpoint.delete("/graph", "Frees the kept graph now.", request -> drop())
                        .quick());
        return Stream.concat(new GrowthEndpoints(replies).endpoints().stream(), drillDown)
                .toList();
    }

    private Reply paths(Request request) throws InterruptedException {
        ClassPattern pattern = request.require(Param.CLASS);
        int top = request.get(TOP, DEFAULT_PATHS);
        return replies.read(
                request,
                graph -> PathsReport.of(graph, pattern.text(), MergedPaths.ofClass(graph.analysis(), pattern, top)));
    }

    private Reply dominators(Request request) throws InterruptedException {
        ClassPattern pattern = request.get(Param.CLASS).orElse(null);
        int top = request.get(TOP, DEFAULT_ROWS);
        return replies.readUnder(
                request,
                (graph, object) -> replies.reply(
                        graph,
                        object == Graph.ROOT && pattern != null
                                ? DominatorReport.instances(graph, pattern, top)
                                : DominatorReport.level(graph, object, pattern, top)));
    }

    private Reply object(Request request) throws InterruptedException {
        int top = request.get(TOP, DEFAULT_ROWS);
        Optional<Values> values = Values.of(inspector, request.get(VALUES));
        return graphs.readObject(request.path(ID), (graph, object) -> {
            ObjectReport report = ObjectReport.of(graph, object, top);
            if (values.isEmpty()) {
                return replies.reply(graph, report);
            }
            ObjectValuesReport full =
                    new ObjectValuesReport(report, Reading.of(values.get().in(graph), object, top));
            return replies.reply(graph, full.json(), full);
        });
    }

    private Reply status() {
        Optional<GraphAge> age = graphs.peek(graph -> GraphAge.of(graph, graphs.keep()));
        return Reply.of(
                () -> Json.object("graph", age),
                text -> age.ifPresentOrElse(kept -> kept.print(text), () -> text.line("No graph is kept.")));
    }

    private Reply drop() {
        boolean freed = graphs.drop();
        return Reply.of(
                () -> Json.object("freed", freed),
                text -> text.line(freed ? "The graph is freed." : "No graph is kept."));
    }

    @Override
    public void close() {
        graphs.close();
    }
}
