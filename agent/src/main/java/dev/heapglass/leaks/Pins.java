package dev.heapglass.leaks;

import static dev.heapglass.graph.Graph.ROOT;

import dev.heapglass.graph.Graph;
import dev.heapglass.leaks.Loader.Pin;
import dev.heapglass.memory.Columns;
import dev.heapglass.refs.Reachability;
import dev.heapglass.retention.Analysis;
import dev.heapglass.retention.ShortestPaths;
import dev.heapglass.walk.Link;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds what pins a few loaders: the edges into a loader's realm from objects whose own path stays outside it. Each of
 * these alone keeps the loader alive. One pass over the edges serves a batch, with a bit for each loader.
 */
final class Pins {
    static final int BATCH = 31;

    private static final int MAX_PER_LOADER = 8;

    private final Analysis analysis;
    private final Graph graph;
    private final ShortestPaths paths;
    private final Loaders loaders;
    private final List<Loader> batch;
    private final Map<Integer, Integer> bitByRealm = new HashMap<>();
    private final int[] bitByType;
    private final boolean[] isArray;

    Pins(Analysis analysis, Loaders loaders, List<Loader> batch) {
        this.analysis = analysis;
        this.graph = analysis.graph();
        this.paths = analysis.paths();
        this.loaders = loaders;
        this.batch = batch;
        batch.forEach(loader -> bitByRealm.put(loader.object, 1 << bitByRealm.size()));
        isArray = graph.classes().extending(Object[].class);
        bitByType = new int[isArray.length];
        for (int type = 0; type < bitByType.length; type++) {
            bitByType[type] = bitByRealm.getOrDefault(loaders.realmOfType(type), 0);
        }
    }

    void find() {
        try (Columns scratch = graph.newColumns()) {
            AlongPaths realmsOnPath =
                    new AlongPaths(graph, scratch, paths::holder, (above, object) -> above | realmsOf(object));
            for (int index = 0; index < batch.size(); index++) {
                int entrance = batch.get(index).object;
                while ((realmsOnPath.of(paths.holder(entrance)) & 1 << index) != 0) {
                    entrance = paths.holder(entrance);
                }
                batch.get(index).pins.add(new Pin(paths.holder(entrance), paths.label(entrance), entrance, 0));
            }
            graph.edges().forEach((from, label, to) -> {
                int entered = realmsOf(to);
                entered = entered == 0 ? 0 : entered & ~realmsOnPath.of(from);
                for (; entered != 0; entered &= entered - 1) {
                    offer(batch.get(Integer.numberOfTrailingZeros(entered)), from, label, to);
                }
            });
        }
    }

    private int realmsOf(int object) {
        int type = graph.type(object);
        return bitByType[type] | (loaders.hasOwnRealm(type) ? bitByRealm.getOrDefault(loaders.ownRealm(object), 0) : 0);
    }

    private void offer(Loader loader, int from, int label, int to) {
        if (!holds(loader, from, label, to)) {
            return;
        }
        for (int i = 0; i < loader.pins.size(); i++) {
            Pin pin = loader.pins.get(i);
            if (isAlike(pin, from, label)) {
                loader.pins.set(i, new Pin(pin.from(), pin.label(), pin.to(), pin.count() + 1));
                return;
            }
        }
        if (loader.pins.size() < MAX_PER_LOADER) {
            loader.pins.add(new Pin(from, label, to, 1));
        } else {
            loader.morePins++;
        }
    }

    /** An edge that is weaker than what holds the loader now is not what keeps it. Frames are as good as fields. */
    private boolean holds(Loader loader, int from, int label, int to) {
        Reachability held = graph.hold(loader.object);
        Reachability weakest = held == Reachability.STRONG ? Reachability.STACK : held;
        return label == Link.REFERENT.label()
                ? paths.holder(to) == from && graph.hold(to).compareTo(weakest) <= 0
                : graph.hold(from).compareTo(weakest) <= 0;
    }

    private boolean isAlike(Pin pin, int from, int label) {
        return analysis.places().of(pin.from()) == analysis.places().of(from)
                && (pin.label() == label || (from != ROOT && isArray[graph.type(from)]));
    }
}
