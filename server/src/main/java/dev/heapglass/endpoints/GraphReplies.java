package dev.heapglass.endpoints;

import dev.heapglass.api.Param;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.base.Refusal;
import dev.heapglass.graph.Graph;
import dev.heapglass.graph.Probe;
import dev.heapglass.inspect.Graphs;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.report.GraphAge;
import dev.heapglass.report.GraphReport;
import dev.heapglass.report.Json;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers from a graph. Every such reply says how old its graph is. */
public final class GraphReplies {
    /** For a view that may come from the kept graph. */
    public static final Param<Boolean> FRESH =
            Param.flag("fresh", "walk again even if a graph is kept; earlier ids expire");

    /** Rows are built on the host's heap, so there is a limit. */
    public static final Param<Integer> TOP = Param.integer("top", "how many rows", 1, 10_000);

    static final Param<Long> UNDER = id("under", "only what is below this object");

    static final Param<Boolean> VALUES = Param.flag(
            "values", "show the host's values; the default if the agent has values=true, and refused if not");

    private final Graphs graphs;

    GraphReplies(Graphs graphs) {
        this.graphs = graphs;
    }

    static Param<Long> id(String name, String help) {
        return new Param<>(name, help, "an id from /dominators, /paths or /suspects", Long::valueOf);
    }

    public Graphs graphs() {
        return graphs;
    }

    /** Answers from the kept graph, unless there is none or the request has {@link #FRESH}. */
    public Reply read(Request request, Function<KeptGraph, GraphReport> view) throws InterruptedException {
        return read(request.get(FRESH, false), Set.of(), view);
    }

    /** See {@link Graphs#read(boolean, Set, Function)}. */
    public Reply read(boolean fresh, Set<Probe> probes, Function<KeptGraph, GraphReport> view)
            throws InterruptedException {
        return graphs.read(fresh, probes, graph -> reply(graph, view.apply(graph)));
    }

    /** Answers for the object that {@link #UNDER} names, or else for the root, as {@link #read(Request, Function)} does. */
    Reply readUnder(Request request, BiFunction<KeptGraph, Integer, Reply> view) throws InterruptedException {
        long under = request.get(UNDER, 0L);
        boolean fresh = request.get(FRESH, false);
        if (under == 0) {
            return graphs.read(fresh, graph -> view.apply(graph, Graph.ROOT));
        } else if (fresh) {
            throw new Refusal(
                    Refusal.Kind.INVALID,
                    "a fresh graph has new ids, so 'under' would expire: leave out one of the two");
        }
        return graphs.readObject(under, view);
    }

    /** The report with the walk's warnings and the graph's age. For use while {@code graph} is lent. */
    public Reply reply(KeptGraph graph, GraphReport report) {
        return reply(graph, report, report);
    }

    /** The same, for a text that is not simply that of the record {@code json}. */
    Reply reply(KeptGraph graph, Object json, GraphReport report) {
        GraphAge age = GraphAge.of(graph, graphs.keep());
        return Reply.walked(
                graph.summary(),
                () -> {
                    Map<String, @Nullable Object> members = Json.members(json);
                    members.put("graph", age);
                    return members;
                },
                text -> {
                    report.print(text);
                    age.print(text.blank());
                });
    }
}
