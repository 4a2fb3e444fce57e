package dev.heapglass.endpoints;

import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Route;
import dev.heapglass.inspect.Inspector;
import java.util.List;

/** The page for browsers. */
public final class PageEndpoints implements Endpoints {
    public PageEndpoints(Inspector inspector) {}

    @Override
    public List<Route> routes() {
        return List.of();
    }
}
