package dev.heapglass.endpoints;

import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Param;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.report.RootsReport;
import java.util.List;
import java.util.Set;

/** Bytes by root kind and thread. */
public final class RootEndpoints implements Endpoints {
    private static final Param<Boolean> FRESH =
            Param.flag("fresh", "false to use the kept graph; otherwise it walks again, and earlier ids expire");

    private final GraphReplies replies;

    public RootEndpoints(GraphReplies replies) {
        this.replies = replies;
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(Endpoint.get("/roots", "Bytes by root kind and thread, and whose frames were seen", this::roots)
                .params(Param.TOP, FRESH)
                .example("/roots?top=20"));
    }

    private Reply roots(Request request) throws InterruptedException {
        int top = request.get(Param.TOP, Integer.MAX_VALUE);
        return replies.read(request.get(FRESH, true), Set.of(), kept -> RootsReport.of(kept, top));
    }
}
