package dev.heapglass.launch;

import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Endpoints;
import dev.heapglass.endpoints.CardEndpoints;
import dev.heapglass.endpoints.HistogramEndpoints;
import dev.heapglass.endpoints.HolderEndpoints;
import dev.heapglass.endpoints.LayoutEndpoints;
import dev.heapglass.endpoints.LeakEndpoints;
import dev.heapglass.endpoints.MetricsEndpoints;
import dev.heapglass.endpoints.PageEndpoints;
import dev.heapglass.endpoints.ProgressEndpoints;
import dev.heapglass.endpoints.ReferenceEndpoints;
import dev.heapglass.endpoints.RootEndpoints;
import dev.heapglass.inspect.Inspector;
import java.util.ArrayList;
import java.util.List;

/** Every feature, in the order of the index. */
final class AllEndpoints implements AutoCloseable {
    private final List<Endpoints> all = new ArrayList<>();

    AllEndpoints(Inspector inspector) {
        try {
            add(new HistogramEndpoints(inspector));
            ReferenceEndpoints references = add(new ReferenceEndpoints(inspector));
            CardEndpoints cards = add(new CardEndpoints(inspector));
            HolderEndpoints holders = add(new HolderEndpoints(inspector));
            add(new RootEndpoints(holders.replies()));
            add(new LeakEndpoints(inspector, holders));
            add(new LayoutEndpoints(inspector));
            add(new MetricsEndpoints(inspector, references, cards));
            add(new ProgressEndpoints(inspector.jobs()));
            add(new PageEndpoints());
        } catch (RuntimeException | Error failure) {
            close();
            throw failure;
        }
    }

    List<Endpoint> endpoints() {
        return all.stream().flatMap(feature -> feature.endpoints().stream()).toList();
    }

    /** Later allEndpoints use earlier ones, so they go first. */
    @Override
    public void close() {
        for (int i = all.size() - 1; i >= 0; i--) {
            all.get(i).close();
        }
    }

    private <E extends Endpoints> E add(E feature) {
        all.add(feature);
        return feature;
    }
}
