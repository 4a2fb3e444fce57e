package dev.heapglass.endpoints;

import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Route;
import dev.heapglass.inspect.Inspector;
import java.util.List;

/** What the next GC would do with each reference. */
public final class ReferenceEndpoints implements Endpoints {
    public ReferenceEndpoints(Inspector inspector) {}

    @Override
    public List<Route> routes() {
        return List.of();
    }
}
