package dev.heapglass.endpoints;

import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Route;
import dev.heapglass.inspect.Inspector;
import java.util.List;

/** The classic leaks. */
public final class LeakEndpoints implements Endpoints {
    public LeakEndpoints(Inspector inspector, HolderEndpoints holders) {}

    @Override
    public List<Route> routes() {
        return List.of();
    }
}
