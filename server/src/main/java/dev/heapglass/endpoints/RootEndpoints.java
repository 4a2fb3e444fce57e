package dev.heapglass.endpoints;

import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Route;
import dev.heapglass.inspect.Inspector;
import java.util.List;

/** Bytes by root kind and thread. */
public final class RootEndpoints implements Endpoints {
    public RootEndpoints(Inspector inspector) {}

    @Override
    public List<Route> routes() {
        return List.of();
    }
}
