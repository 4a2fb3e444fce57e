package dev.heapglass.endpoints;

import static dev.heapglass.endpoints.GraphReplies.FRESH;
import static dev.heapglass.endpoints.GraphReplies.TOP;
import static dev.heapglass.endpoints.GraphReplies.UNDER;

import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Param;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.report.FlameReport;
import dev.heapglass.report.Pprof;
import dev.heapglass.report.Stacks;
import dev.heapglass.retention.Flame;
import dev.heapglass.walk.WalkSummary;

/** {@code /flame}, in its four formats. */
final class FlameEndpoint {
    private static final Param<Format> FORMAT = Param.choice("format", "the form of the reply", Format.class);

    private static final int TEXT_FRAMES = 40;
    private static final int JSON_FRAMES = 2_000;
    private static final int PROFILE_FRAMES = 10_000;

    private final GraphReplies replies;

    private enum Format {
        TEXT,
        JSON,
        COLLAPSED,
        PPROF
    }

    FlameEndpoint(GraphReplies replies) {
        this.replies = replies;
    }

    Endpoint endpoint() {
        return Endpoint.get("/flame", "Bytes by holder path: a tree, collapsed stacks or a pprof profile.", this::flame)
                .params(FORMAT, UNDER, TOP, FRESH)
                .example("/flame?format=collapsed");
    }

    private Reply flame(Request request) throws InterruptedException {
        return replies.readUnder(request, (kept, object) -> {
            int place = kept.analysis().places().of(object);
            Format format = request.get(FORMAT, Format.TEXT);
            if (format == Format.COLLAPSED || format == Format.PPROF) {
                return profile(kept, format, Flame.of(kept.analysis(), place, request.get(TOP, PROFILE_FRAMES)));
            }
            return replies.reply(
                    kept,
                    FlameReport.of(kept, place, request.get(TOP, JSON_FRAMES)),
                    FlameReport.of(kept, place, request.get(TOP, TEXT_FRAMES)));
        });
    }

    private static Reply profile(KeptGraph kept, Format format, Flame flame) {
        WalkSummary walk = kept.summary();
        Reply reply = format == Format.COLLAPSED
                ? Reply.bytes("text/plain; charset=utf-8", out -> Stacks.writeCollapsed(flame, out))
                : Reply.bytes(
                                "application/octet-stream",
                                out -> Pprof.write(flame, walk.started(), walk.warnings(), out))
                        .header("Content-Disposition", "attachment; filename=\"heap.pb.gz\"");
        return reply.header("Heapglass-Total-Bytes", Long.toString(flame.heldBytes()))
                .header("Heapglass-Walk-Complete", Boolean.toString(walk.complete()))
                .header("Heapglass-Graph-Age-Millis", Long.toString(kept.age().toMillis()));
    }
}
