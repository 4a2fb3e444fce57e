package dev.heapglass.endpoints;

import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Route;
import dev.heapglass.inspect.Inspector;
import java.util.List;

/** Timed walks and Prometheus metrics. */
public final class MetricsEndpoints implements Endpoints {
    public MetricsEndpoints(Inspector inspector, ReferenceEndpoints references, CardEndpoints cards) {}

    @Override
    public List<Route> routes() {
        return List.of();
    }
}
