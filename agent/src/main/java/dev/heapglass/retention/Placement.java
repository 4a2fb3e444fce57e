package dev.heapglass.retention;

import static dev.heapglass.graph.Graph.ROOT;

import dev.heapglass.base.Progress;
import dev.heapglass.graph.Block;
import dev.heapglass.graph.Graph;
import dev.heapglass.graph.Notes;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;
import dev.heapglass.memory.NativeRuns;
import java.util.Arrays;

/** The pass that puts every object at its place. Nearly all go by a small cache of steps, which also keeps their sums. */
final class Placement {
    private static final int CACHE_BITS = 11;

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
    private final Block block;
    private final int[] scratchRun = new int[Block.LENGTH];
    private final int[] holderTypes = new int[Block.LENGTH];
    private final int[] holderPlaces = new int[Block.LENGTH];
    private final long[] retained = new long[Block.LENGTH];
    private int nextRerouted;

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
        block = new Block(graph);
        isArray = new boolean[roles.length];
        for (int type = 0; type < roles.length; type++) {
            isArray[type] = roles[type].isArray();
        }
        Arrays.fill(cache, -1);
    }

    /** Returns false, having given up, if there would be more than {@code maxPlaces}. */
    boolean run(int maxPlaces, Progress progress) {
        // A rerouted object's holder lies anywhere. Most such holders are placed by a first sweep that leaves those
        // objects
        // out; the second then fetches them a block at a time, so that the cache misses overlap.
        for (boolean last : new boolean[] {false, true}) {
            nextRerouted = paths.nextRerouted(0);
            for (int start = 0; start < graph.size(); start += Block.LENGTH) {
                progress.checkCancelled();
                if (places.size() > maxPlaces) {
                    return false;
                }
                placeBlock(start, load(start, last), last);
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

    /** Loads a block with holders for parents. Before the last sweep, a rerouted object counts as its own holder. */
    private int load(int start, boolean last) {
        int count = block.load(start);
        dominators.readRetainedBytes(start, scratchRun, retained);
        for (; nextRerouted >= 0 && nextRerouted < start + count; nextRerouted = paths.nextRerouted(nextRerouted + 1)) {
            block.parents[nextRerouted - start] = last ? paths.holder(nextRerouted) : nextRerouted;
            block.labels[nextRerouted - start] = last ? paths.label(nextRerouted) : 0;
        }
        for (int i = 0; i < count; i++) {
            int holder = block.parents[i];
            if (holder < start || holder - start >= count) {
                holderTypes[i] = graph.type(holder);
                holderPlaces[i] = placeByObject.get(holder);
            }
        }
        return count;
    }

    private void placeBlock(int start, int count, boolean last) {
        int[] blockPlaces = scratchRun;
        NativeRuns.read(placeByObject, start, blockPlaces);
        for (int i = start == 0 ? 1 : 0; i < count; i++) {
            if (blockPlaces[i] != Places.TOP) {
                continue;
            }
            int holder = block.parents[i];
            boolean near = holder >= start && holder - start < count;
            int holderPlace = near ? blockPlaces[holder - start] : holderPlaces[i];
            int object = start + i;
            if (holderPlace == Places.TOP && holder != ROOT) {
                blockPlaces[i] = last ? placeAfterHolders(object) : Places.TOP;
            } else if (!last || placeByObject.get(object) == Places.TOP) {
                int holderType = near ? block.types[holder - start] : holderTypes[i];
                int entry = find(holder, holderPlace, holderType, block.labels[i], object, block.types[i]);
                blockPlaces[i] = add(entry, object, block.bytes[i], retained[i]);
            } else {
                blockPlaces[i] = placeByObject.get(object);
            }
        }
    }

    /** The slow way, which also places the holders on the way to {@code first} that have no place yet. */
    private int placeAfterHolders(int first) {
        int top = 0;
        int holder = first;
        for (; holder != ROOT && placeByObject.get(holder) == Places.TOP; holder = paths.holder(holder)) {
            stack.growTo(top + 1);
            stack.set(top++, holder);
        }
        while (top > 0) {
            int object = stack.get(--top);
            int entry = find(
                    holder,
                    placeByObject.get(holder),
                    graph.type(holder),
                    paths.label(object),
                    object,
                    graph.type(object));
            add(entry, object, graph.shallowBytes(object), dominators.retainedBytes(object));
            holder = object;
        }
        return placeByObject.get(first);
    }

    /** Returns the cache entry for a step, having made it if need be. */
    private int find(int holder, int holderPlace, int holderType, int label, int object, int type) {
        int step = label >= 0 && isArray[holderType] ? 0 : label;
        long holderKey = (long) holderPlace << 32 | Integer.toUnsignedLong(step);
        long typesKey = (long) holderType << 32 | type;
        long hash = (holderKey * 0x9E3779B97F4A7C15L + typesKey) * 0xC2B2AE3D27D4EB4FL;
        int entry = WIDTH * (int) (hash >>> (Long.SIZE - CACHE_BITS));
        if (cache[entry + HOLDER_KEY] != holderKey || cache[entry + TYPES_KEY] != typesKey) {
            replace(entry, holder, label, object);
            cache[entry + HOLDER_KEY] = holder != ROOT && folding.goesByType(holderType, type) ? holderKey : -1;
            cache[entry + TYPES_KEY] = typesKey;
        }
        return entry;
    }

    /** Returns the place. */
    private int add(int entry, int object, long bytes, long retainedBytes) {
        int place = (int) cache[entry + PLACE];
        placeByObject.set(object, place);
        cache[entry + COUNT]++;
        cache[entry + BYTES] += bytes;
        if (retainedBytes > cache[entry + LARGEST_BYTES]) {
            cache[entry + LARGEST_BYTES] = retainedBytes;
            cache[entry + LARGEST] = object;
        }
        return place;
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
