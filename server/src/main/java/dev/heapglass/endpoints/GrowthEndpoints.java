package dev.heapglass.endpoints;

import static dev.heapglass.endpoints.GraphReplies.TOP;

import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Param;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.inspect.Snapshots;
import dev.heapglass.report.DiffReport;
import dev.heapglass.report.Json;
import dev.heapglass.report.SnapshotReport;
import dev.heapglass.report.SuspectsReport;
import dev.heapglass.retention.Snapshot;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Suspects, snapshots and differences. These are about the heap as it is now, so they walk it again unless told not to. */
final class GrowthEndpoints {
    private static final Param<String> NAME = name("name", "what to call it; s1, s2, ... if left out");
    private static final Param<String> FROM = name("from", "the earlier snapshot");
    private static final Param<String> TO = name("to", "the later snapshot; the heap as it is now if left out");
    private static final Param<String> SINCE =
            name("since", "the snapshot to measure growth from; the oldest if left out");
    private static final Param<Boolean> FRESH = Param.flag("fresh", "false to use the kept graph, if there is one");
    private static final int DEFAULT_SUSPECTS = 10;
    private static final int DEFAULT_TEXT_ROWS = 15;

    private final GraphReplies replies;
    private final Snapshots snapshots = new Snapshots();

    GrowthEndpoints(GraphReplies replies) {
        this.replies = replies;
    }

    private static Param<String> name(String parameter, String help) {
        return new Param<>(
                parameter, help, "a name of up to 64 letters, digits and . _ : -, not starting with a dot", text -> {
                    if (!text.matches("[\\p{L}\\p{N}_:-][\\p{L}\\p{N}._:-]{0,63}")) {
                        throw new IllegalArgumentException();
                    }
                    return text;
                });
    }

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get("/suspects", "The likely leaks, in plain words.", this::suspects)
                        .params(SINCE, TOP, FRESH),
                Endpoint.post(
                                "/snapshots",
                                "Saves totals by class, loader and holder, to compare with later.",
                                this::save)
                        .params(NAME, FRESH)
                        .example("/snapshots?name=before"),
                Endpoint.get("/snapshots", "The saved snapshots.", request -> list())
                        .quick(),
                Endpoint.get("/diff", "What grew since a snapshot, by holder, class and loader.", this::diff)
                        .params(FROM, TO, Param.CLASS, Param.TOP, FRESH)
                        .example("/diff?from=before"),
                Endpoint.delete("/snapshots/{name}", "Removes a snapshot.", this::remove)
                        .example("/snapshots/before")
                        .quick());
    }

    private Reply suspects(Request request) throws InterruptedException {
        Snapshot since = request.get(SINCE)
                .map(snapshots::get)
                .or(() -> snapshots.all().stream().findFirst())
                .orElse(null);
        int top = request.get(TOP, DEFAULT_SUSPECTS);
        return replies.read(
                request.get(FRESH, true), Set.of(), graph -> SuspectsReport.of(graph, since, top, request::curl));
    }

    private Reply save(Request request) throws InterruptedException {
        String name = snapshots.nameFor(request.get(NAME).orElse(null));
        return replies.read(request.get(FRESH, true), Set.of(), graph -> {
                    Snapshot snapshot = Snapshots.summarise(name, graph);
                    snapshots.add(snapshot);
                    return SnapshotReport.of(snapshot);
                })
                .status(201);
    }

    private Reply list() {
        List<SnapshotReport> rows =
                snapshots.all().stream().map(SnapshotReport::of).toList();
        return Reply.of(() -> Json.object("snapshots", rows), text -> SnapshotReport.print(rows, text));
    }

    private Reply remove(Request request) {
        String name = request.path(NAME);
        snapshots.remove(name);
        return Reply.of(() -> Json.object("removed", name), text -> text.format("Removed the snapshot '%s'.", name));
    }

    private Reply diff(Request request) throws InterruptedException {
        Snapshot from = snapshots.get(request.require(FROM));
        Predicate<String> classes = name ->
                request.get(Param.CLASS).map(pattern -> pattern.test(name)).orElse(true);
        // Without top, JSON has every row and text a screenful.
        int jsonRows = request.get(Param.TOP, Integer.MAX_VALUE);
        int textRows = request.get(Param.TOP, DEFAULT_TEXT_ROWS);
        Snapshot to = request.get(TO).map(snapshots::get).orElse(null);
        if (to != null) {
            DiffReport report = DiffReport.of(from, to, classes);
            return Reply.of(() -> report.cut(jsonRows), report.cut(textRows)::print);
        }
        return replies.graphs().read(request.get(FRESH, true), graph -> {
            DiffReport report = DiffReport.of(from, Snapshots.summarise("now", graph), classes);
            return replies.reply(graph, report.cut(jsonRows), report.cut(textRows));
        });
    }
}
