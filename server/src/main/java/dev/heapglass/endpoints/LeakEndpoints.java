package dev.heapglass.endpoints;

import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Route;
import dev.heapglass.inspect.Inspector;
import java.util.List;

/** The classic leaks. */
public final class LeakEndpoints implements Endpoints {
    private final GraphReplies replies;

    public LeakEndpoints(Inspector inspector, HolderEndpoints holders) {
        replies = holders.replies();
    }

    @Override
    public List<Route> routes() {
        return List.of(new FlameRoute(replies).route());
    }
}
