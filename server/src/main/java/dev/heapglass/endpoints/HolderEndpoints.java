package dev.heapglass.endpoints;

import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Route;
import dev.heapglass.inspect.Inspector;
import java.util.List;

/** Who holds the memory, and what grew. */
public final class HolderEndpoints implements Endpoints {
    public HolderEndpoints(Inspector inspector) {}

    @Override
    public List<Route> routes() {
        return List.of();
    }
}
