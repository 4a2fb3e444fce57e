package dev.heapglass.endpoints;

import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Route;
import dev.heapglass.inspect.Inspector;
import java.util.List;

/** Field layouts. */
public final class LayoutEndpoints implements Endpoints {
    public LayoutEndpoints(Inspector inspector) {}

    @Override
    public List<Route> routes() {
        return List.of();
    }
}
