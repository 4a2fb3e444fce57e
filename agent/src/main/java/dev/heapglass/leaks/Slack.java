package dev.heapglass.leaks;

import dev.heapglass.graph.Probe;
import dev.heapglass.vm.ArrayLayout;
import dev.heapglass.vm.Raw;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Vector;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.ToLongFunction;

/**
 * Notes, for one of the JDK's collections, the bytes of its array that a copy of the right size would not have. A hash
 * table needs room for its load factor. Sizes come from fields, since a subclass may override {@code size()}; every
 * offset belongs to the class that the probe applies to.
 */
final class Slack implements Probe {
    private static final float DEFAULT_LOAD = 0.75f;

    static final List<Slack> ALL = List.of(
            list(ArrayList.class, "elementData", "size"),
            list(Vector.class, "elementData", "elementCount"),
            list(PriorityQueue.class, "queue", "size"),
            list(PriorityBlockingQueue.class, "queue", "size"),
            list(ByteArrayOutputStream.class, "buf", "count"),
            builder(StringBuilder.class.getSuperclass()),
            deque(),
            hashed(HashMap.class, "size", true),
            hashed(WeakHashMap.class, "size", true),
            hashed(Hashtable.class, "count", false),
            identityMap(),
            concurrentMap());

    private final Class<?> type;
    private final long arrayOffset;
    private final Need need;

    private interface Need {
        /** The length that would do for {@code collection}, whose array has this {@code length} now. */
        long length(Object collection, int length);
    }

    private Slack(Class<?> type, String arrayField, Need need) {
        this.type = type;
        this.arrayOffset = Raw.fieldOffset(type, arrayField);
        this.need = need;
    }

    @Override
    public boolean appliesTo(Class<?> candidate) {
        return type.isAssignableFrom(candidate);
    }

    @Override
    public long read(Object collection) {
        Object array = Raw.reference(collection, arrayOffset);
        if (array == null) {
            return NOTHING;
        }
        int length = Array.getLength(array);
        // The host may change the collection between these reads.
        long needed = Math.max(0, Math.min(length, need.length(collection, length)));
        ArrayLayout layout = ArrayLayout.of(array);
        long slack = layout.bytes(length) - layout.bytes(needed);
        return slack > 0 ? slack : NOTHING;
    }

    private static ToLongFunction<Object> intField(Class<?> type, String name) {
        long offset = Raw.fieldOffset(type, name);
        return holder -> Raw.getInt(holder, offset);
    }

    private static Slack list(Class<?> type, String arrayField, String sizeField) {
        ToLongFunction<Object> size = intField(type, sizeField);
        return new Slack(type, arrayField, (list, length) -> size.applyAsLong(list));
    }

    private static Slack builder(Class<?> type) {
        ToLongFunction<Object> count = intField(type, "count");
        long coder = Raw.fieldOffset(type, "coder");
        return new Slack(type, "value", (builder, length) -> count.applyAsLong(builder) << Raw.getByte(builder, coder));
    }

    /** A deque always keeps one slot free. */
    private static Slack deque() {
        ToLongFunction<Object> head = intField(ArrayDeque.class, "head");
        ToLongFunction<Object> tail = intField(ArrayDeque.class, "tail");
        return new Slack(
                ArrayDeque.class,
                "elements",
                (deque, length) ->
                        1L + Math.floorMod(tail.applyAsLong(deque) - head.applyAsLong(deque), Math.max(1, length)));
    }

    private static Slack hashed(Class<?> type, String sizeField, boolean powerOfTwo) {
        ToLongFunction<Object> size = intField(type, sizeField);
        long loadFactor = Raw.fieldOffset(type, "loadFactor");
        return new Slack(type, "table", (map, length) -> {
            long slots = slots(size.applyAsLong(map), Float.intBitsToFloat(Raw.getInt(map, loadFactor)));
            return powerOfTwo ? powerOfTwo(slots) : slots;
        });
    }

    /** Keys and values alternate in a table that is at most two thirds full. */
    private static Slack identityMap() {
        ToLongFunction<Object> size = intField(IdentityHashMap.class, "size");
        return new Slack(IdentityHashMap.class, "table", (map, length) -> powerOfTwo(3 * size.applyAsLong(map)));
    }

    /** It grows on reaching its load factor, not on passing it. Contended updates are counted in cells. */
    private static Slack concurrentMap() {
        long baseCount = Raw.fieldOffset(ConcurrentHashMap.class, "baseCount");
        long cells = Raw.fieldOffset(ConcurrentHashMap.class, "counterCells");
        return new Slack(ConcurrentHashMap.class, "table", (map, length) -> {
            long size = Raw.getLong(map, baseCount);
            if (Raw.reference(map, cells) instanceof Object[] counters) {
                for (Object cell : counters) {
                    size += cell == null ? 0 : Raw.getLong(cell, Raw.fieldOffset(cell.getClass(), "value"));
                }
            }
            return size <= 0 ? 0 : powerOfTwo(slots(size + 1, DEFAULT_LOAD));
        });
    }

    private static long slots(long size, float loadFactor) {
        return (long) Math.min(Integer.MAX_VALUE, Math.ceil((double) size / loadFactor));
    }

    private static long powerOfTwo(long least) {
        return least <= 1 ? least : Long.highestOneBit(least - 1) << 1;
    }
}
