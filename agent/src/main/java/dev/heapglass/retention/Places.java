package dev.heapglass.retention;

import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;
import java.util.ArrayList;
import java.util.List;

/**
 * All shortest paths merged into one tree. A place is a path, such as "the values of the map in Shop.ORDERS that are
 * orders", and each object is at exactly one. Places are numbered from {@link #TOP}, each after its parent. They take 68
 * bytes each off the heap, and objects 4.
 *
 * <p>A collection's tables and nodes are leaves, and its contents hang on the collection itself. A recursive structure
 * comes back to the place where its field was first followed. Classes of one name share a place, whatever their loaders, and
 * so do the threads of a pool.
 */
public final class Places {
    /** The parent of the roots. No object is here. */
    public static final int TOP = 0;

    private static final Via[] VIAS = Via.values();

    private static final int PARENT = 0;
    private static final int VIA = 1;
    private static final int EDGE_KEY = 2;
    private static final int CLASS_KEY = 3;
    /** The depth, doubled, plus one if the place repeats. */
    private static final int DEPTH = 4;

    private static final int FIRST_OBJECT = 5;
    private static final int LARGEST_OBJECT = 6;
    private static final int FIRST_CHILD = 7;
    private static final int NEXT_SIBLING = 8;
    private static final int COUNT = 9;
    private static final int HELD_COUNT = 10;
    private static final int BYTES = 11;
    private static final int HELD_BYTES = 13;
    private static final int HELD_DIRECT_BYTES = 15;
    private static final int WIDTH = 17;

    private final NativeInts records;
    private final NativeInts placeByObject;

    Places(Columns columns, NativeInts placeByObject) {
        this.records = columns.zeros(WIDTH);
        this.placeByObject = placeByObject;
    }

    public int size() {
        return records.size() / WIDTH;
    }

    public int of(int object) {
        return placeByObject.get(object);
    }

    public int parent(int place) {
        return get(place, PARENT);
    }

    public Via via(int place) {
        return VIAS[get(place, VIA)];
    }

    /** Whether objects here lead to more objects here. */
    public boolean repeats(int place) {
        return (get(place, DEPTH) & 1) != 0;
    }

    /** An object here whose own holder is at the parent, or inside the collection there. */
    public int firstObject(int place) {
        return get(place, FIRST_OBJECT);
    }

    /** The object here that retains most. */
    public int largestObject(int place) {
        return get(place, LARGEST_OBJECT);
    }

    /** The number of objects here. */
    public long count(int place) {
        return get(place, COUNT);
    }

    /** Their shallow size. */
    public long bytes(int place) {
        return getLong(place, BYTES);
    }

    /** The number of objects here and below. */
    public long heldCount(int place) {
        return get(place, HELD_COUNT);
    }

    /** Their shallow size. Unlike a retained size, it includes what has other, longer paths too. */
    public long heldBytes(int place) {
        return getLong(place, HELD_BYTES);
    }

    /** The direct memory that the buffers among them own. */
    public long heldDirectBytes(int place) {
        return getLong(place, HELD_DIRECT_BYTES);
    }

    /** A child of {@code place}, or {@link #TOP} if it has none. */
    public int firstChild(int place) {
        return get(place, FIRST_CHILD);
    }

    /** Another child of the same parent, or {@link #TOP} after the last. */
    public int nextSibling(int place) {
        return get(place, NEXT_SIBLING);
    }

    /** The places from a root down to {@code place}. */
    public List<Integer> pathTo(int place) {
        List<Integer> path = new ArrayList<>();
        for (int at = place; at != TOP; at = parent(at)) {
            path.add(0, at);
        }
        return path;
    }

    int depth(int place) {
        return get(place, DEPTH) >>> 1;
    }

    /** Equal for places whose objects have classes of one name. */
    int classKey(int place) {
        return get(place, CLASS_KEY);
    }

    boolean hasStep(int place, Via via, int edgeKey, int classKey) {
        return via(place) == via && get(place, EDGE_KEY) == edgeKey && classKey(place) == classKey;
    }

    @SuppressWarnings("EnumOrdinal") // The number never leaves this class.
    int add(int parent, Via via, int edgeKey, int classKey, int firstObject) {
        int place = size();
        records.growTo(records.size() + WIDTH);
        set(place, PARENT, parent);
        set(place, VIA, via.ordinal());
        set(place, EDGE_KEY, edgeKey);
        set(place, CLASS_KEY, classKey);
        set(place, DEPTH, 2 * (depth(parent) + 1));
        set(place, FIRST_OBJECT, firstObject);
        set(place, LARGEST_OBJECT, firstObject);
        set(place, NEXT_SIBLING, firstChild(parent));
        set(parent, FIRST_CHILD, place);
        return place;
    }

    void markRepeating(int place) {
        set(place, DEPTH, get(place, DEPTH) | 1);
    }

    void setLargestObject(int place, int object) {
        set(place, LARGEST_OBJECT, object);
    }

    void addObjects(int place, int count, long bytes) {
        set(place, COUNT, get(place, COUNT) + count);
        addLong(place, BYTES, bytes);
    }

    void addDirectBytes(int place, long bytes) {
        addLong(place, HELD_DIRECT_BYTES, bytes);
    }

    /** Once all objects are added. */
    void sumUp() {
        for (int place = size() - 1; place > TOP; place--) {
            int parent = parent(place);
            set(place, HELD_COUNT, get(place, HELD_COUNT) + get(place, COUNT));
            addLong(place, HELD_BYTES, bytes(place));
            set(parent, HELD_COUNT, get(parent, HELD_COUNT) + get(place, HELD_COUNT));
            addLong(parent, HELD_BYTES, heldBytes(place));
            addLong(parent, HELD_DIRECT_BYTES, heldDirectBytes(place));
        }
    }

    private int get(int place, int field) {
        return records.get(place * WIDTH + field);
    }

    private void set(int place, int field, int value) {
        records.set(place * WIDTH + field, value);
    }

    private long getLong(int place, int field) {
        return Integer.toUnsignedLong(get(place, field)) | (long) get(place, field + 1) << 32;
    }

    private void addLong(int place, int field, long amount) {
        long sum = getLong(place, field) + amount;
        set(place, field, (int) sum);
        set(place, field + 1, (int) (sum >>> 32));
    }
}
