package dev.heapglass.retention;

import static dev.heapglass.graph.Graph.ROOT;

import dev.heapglass.graph.Columns;
import dev.heapglass.graph.Graph;
import dev.heapglass.graph.Notes;
import dev.heapglass.vm.NativeInts;
import dev.heapglass.walk.Progress;
import java.util.Arrays;

/** The pass that puts every object at its place. Nearly all go by a small cache of steps, which also keeps their sums. */
final class Placement {
    private static final int CACHE_BITS = 11;
    private static final int STRIDE = 4096;

    /** A cache entry: two words of key, the place, and what has been added there since the entry was made. */
    private static final int HOLDER_KEY = 0;

    private static final int TYPES_KEY = 1;
    private static final int PLACE = 2;
    private static final int COUNT = 3;
    private static final int BYTES = 4;
    private static final int LARGEST_BYTES = 5;
    private static final int LARGEST = 6;
    private static final int WIDTH = 8;

    private final Graph graph;
    private final ShortestPaths paths;
    private final Dominators dominators;
    private final boolean[] isArray;
    private final Folding folding;
    private final Places places;
    private final NativeInts placeByObject;
    private final NativeInts stack;
    private final long[] cache = new long[WIDTH << CACHE_BITS];

    Placement(
            Graph graph,
            Role[] roles,
            ShortestPaths paths,
            Dominators dominators,
            Folding folding,
            Places places,
            NativeInts placeByObject,
            Columns scratch) {
        this.graph = graph;
        this.paths = paths;
        this.dominators = dominators;
        this.folding = folding;
        this.places = places;
        this.placeByObject = placeByObject;
        stack = scratch.empty();
        isArray = new boolean[roles.length];
        for (int type = 0; type < roles.length; type++) {
            isArray[type] = roles[type].isArray();
        }
        Arrays.fill(cache, -1);
    }

    /** Returns false, having given up, if there would be more than {@code maxPlaces}. */
    boolean run(int maxPlaces, Progress progress) {
        // Climbing to a holder that comes later misses the cache at every step. So a first sweep leaves those objects
        // out.
        for (int from = 1; from < graph.size(); from += STRIDE) {
            placeWhereHolderIs(from, Math.min(graph.size(), from + STRIDE));
            if (!goOn(maxPlaces, progress)) {
                return false;
            }
        }
        for (int from = 1; from < graph.size(); from += STRIDE) {
            placeTheRest(from, Math.min(graph.size(), from + STRIDE));
            if (!goOn(maxPlaces, progress)) {
                return false;
            }
        }
        for (int entry = 0; entry < cache.length; entry += WIDTH) {
            flush(entry);
        }
        Notes buffers = graph.notes(JdkProbe.DIRECT_BYTES);
        for (int i = 0; i < buffers.size(); i++) {
            places.addDirectBytes(places.of(buffers.object(i)), buffers.value(i));
        }
        places.sumUp();
        return true;
    }

    private boolean goOn(int maxPlaces, Progress progress) {
        progress.checkCancelled();
        return places.size() <= maxPlaces;
    }

    private void placeWhereHolderIs(int from, int to) {
        for (int object = from; object < to; object++) {
            int holder = paths.holder(object);
            if (holder < object && (placeByObject.get(holder) != Places.TOP || holder == ROOT)) {
                place(holder, object);
            }
        }
    }

    private void placeTheRest(int from, int to) {
        for (int object = from; object < to; object++) {
            if (placeByObject.get(object) == Places.TOP) {
                placeAfterHolders(object);
            }
        }
    }

    private void placeAfterHolders(int first) {
        int top = 0;
        int object = first;
        int holder = paths.holder(object);
        while (holder > first && placeByObject.get(holder) == Places.TOP) {
            stack.growTo(top + 1);
            stack.set(top++, object);
            object = holder;
            holder = paths.holder(object);
        }
        place(holder, object);
        while (top > 0) {
            holder = object;
            object = stack.get(--top);
            place(holder, object);
        }
    }

    private void place(int holder, int object) {
        int label = paths.label(object);
        int holderType = graph.type(holder);
        int type = graph.type(object);
        int step = label >= 0 && isArray[holderType] ? 0 : label;
        long holderKey = (long) placeByObject.get(holder) << 32 | Integer.toUnsignedLong(step);
        long typesKey = (long) holderType << 32 | type;
        long hash = (holderKey * 0x9E3779B97F4A7C15L + typesKey) * 0xC2B2AE3D27D4EB4FL;
        int entry = WIDTH * (int) (hash >>> (Long.SIZE - CACHE_BITS));
        if (cache[entry + HOLDER_KEY] != holderKey || cache[entry + TYPES_KEY] != typesKey) {
            replace(entry, holder, label, object);
            cache[entry + HOLDER_KEY] = holder != ROOT && folding.goesByType(holderType, type) ? holderKey : -1;
            cache[entry + TYPES_KEY] = typesKey;
        }
        placeByObject.set(object, (int) cache[entry + PLACE]);
        cache[entry + COUNT]++;
        cache[entry + BYTES] += graph.shallowBytes(object);
        long retained = dominators.retainedBytes(object);
        if (retained > cache[entry + LARGEST_BYTES]) {
            cache[entry + LARGEST_BYTES] = retained;
            cache[entry + LARGEST] = object;
        }
    }

    private void replace(int entry, int holder, int label, int object) {
        flush(entry);
        cache[entry + PLACE] = folding.placeOf(holder, label, object);
        cache[entry + COUNT] = 0;
        cache[entry + BYTES] = 0;
        cache[entry + LARGEST_BYTES] = -1;
    }

    private void flush(int entry) {
        int place = (int) cache[entry + PLACE];
        if (place > 0) {
            places.addObjects(place, (int) cache[entry + COUNT], cache[entry + BYTES]);
            if (cache[entry + LARGEST_BYTES] > dominators.retainedBytes(places.largestObject(place))) {
                places.setLargestObject(place, (int) cache[entry + LARGEST]);
            }
        }
    }
}
