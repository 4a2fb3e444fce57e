package dev.heapglass.endpoints;

import static dev.heapglass.endpoints.GraphReplies.FRESH;
import static dev.heapglass.endpoints.GraphReplies.VALUES;

import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Param;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.inspect.Inspector;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.inspect.Values;
import dev.heapglass.jdk.Feature;
import dev.heapglass.leaks.Waste;
import dev.heapglass.report.BuffersReport;
import dev.heapglass.report.GraphReport;
import dev.heapglass.report.LoadersReport;
import dev.heapglass.report.ThreadLocalsReport;
import dev.heapglass.report.WasteReport;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The classic leaks, waste and the flame graph. */
public final class LeakEndpoints implements Endpoints {
    /** Each reply has several lists, whose rows carry whole paths. */
    private static final Param<Integer> TOP = Param.integer("top", "how many rows in each list", 1, 1_000);

    private static final int DEFAULT_ROWS = 10;

    private final Inspector inspector;
    private final GraphReplies replies;

    public LeakEndpoints(Inspector inspector, HolderEndpoints holders) {
        this.inspector = inspector;
        replies = holders.replies();
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(
                view(
                        "/loaders",
                        Feature.LOADERS,
                        "Class loaders: duplicate classes, and what pins each loader.",
                        LoadersReport::of),
                view(
                        "/threadlocals",
                        Feature.THREAD_LOCALS,
                        "Thread-locals by value and thread; stale entries; values that reach their own key.",
                        ThreadLocalsReport::of),
                view(
                        "/buffers",
                        Feature.DIRECT_BUFFERS,
                        "Direct and mapped memory by holder, slices counted once.",
                        BuffersReport::of),
                Endpoint.get(
                                "/waste",
                                "Duplicate strings and arrays, and slack in collections, by holder.",
                                this::waste)
                        .params(TOP, FRESH, VALUES),
                new FlameEndpoint(replies).endpoint());
    }

    private Endpoint view(
            String path, Feature needed, String summary, BiFunction<KeptGraph, Integer, GraphReport> report) {
        return Endpoint.get(path, summary, request -> {
                    needed.require();
                    return replies.read(request, kept -> report.apply(kept, request.get(TOP, DEFAULT_ROWS)));
                })
                .params(TOP, FRESH);
    }

    private Reply waste(Request request) throws InterruptedException {
        Optional<Values> values = Values.of(inspector, request.get(VALUES));
        return replies.read(
                request.get(FRESH, false),
                Waste.probes(),
                kept -> WasteReport.of(
                        kept,
                        request.get(TOP, DEFAULT_ROWS),
                        values.map(allowed -> allowed.in(kept)).orElse(null)));
    }
}
