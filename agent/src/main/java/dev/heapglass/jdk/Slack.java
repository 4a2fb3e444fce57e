package dev.heapglass.jdk;

import java.lang.reflect.Array;
import java.util.List;

/**
 * Measures, for one of the JDK's collections, the bytes of its array that a copy of the right size would not have. A hash
 * table needs room for its load factor. Sizes come from fields, since a subclass may override {@code size()}; every
 * offset belongs to the class that it applies to.
 */
public final class Slack {
    private static final float DEFAULT_LOAD = 0.75f;

    /** Needs {@link Feature#WASTE} and {@link Feature#CHANGING_COLLECTIONS}. */
    public static List<Slack> all() {
        return List.of(
                list(JdkField.ARRAY_LIST_ARRAY, JdkField.ARRAY_LIST_SIZE),
                list(JdkField.VECTOR_ARRAY, JdkField.VECTOR_SIZE),
                list(JdkField.PRIORITY_QUEUE_ARRAY, JdkField.PRIORITY_QUEUE_SIZE),
                list(JdkField.PRIORITY_BLOCKING_QUEUE_ARRAY, JdkField.PRIORITY_BLOCKING_QUEUE_SIZE),
                list(JdkField.BYTE_STREAM_ARRAY, JdkField.BYTE_STREAM_SIZE),
                builder(),
                deque(),
                hashed(JdkField.HASH_MAP_TABLE, JdkField.HASH_MAP_SIZE, JdkField.HASH_MAP_LOAD, true),
                hashed(JdkField.WEAK_MAP_TABLE, JdkField.WEAK_MAP_SIZE, JdkField.WEAK_MAP_LOAD, true),
                hashed(JdkField.HASHTABLE_TABLE, JdkField.HASHTABLE_SIZE, JdkField.HASHTABLE_LOAD, false),
                identityMap(),
                concurrentMap());
    }

    private final Class<?> type;
    private final long arrayOffset;
    private final Need need;

    private interface Need {
        /** The length that would do for {@code collection}, whose array has this {@code length} now. */
        long length(Object collection, int length);
    }

    private Slack(JdkField array, Need need) {
        this.type = array.declarer();
        this.arrayOffset = array.offset();
        this.need = need;
    }

    public boolean appliesTo(Class<?> candidate) {
        return type.isAssignableFrom(candidate);
    }

    public long bytesIn(Object collection) {
        Object array = Raw.reference(collection, arrayOffset);
        if (array == null) {
            return 0;
        }
        int length = Array.getLength(array);
        // The host may change the collection between these reads.
        long needed = Math.max(0, Math.min(length, need.length(collection, length)));
        ArrayLayout layout = ArrayLayout.of(array);
        return layout.bytes(length) - layout.bytes(needed);
    }

    private static Slack list(JdkField array, JdkField size) {
        return new Slack(array, (list, length) -> size.intIn(list));
    }

    private static Slack builder() {
        long coder = JdkField.BUILDER_CODER.offset();
        return new Slack(
                JdkField.BUILDER_ARRAY,
                (builder, length) -> (long) JdkField.BUILDER_SIZE.intIn(builder) << Raw.getByte(builder, coder));
    }

    /** A deque always keeps one slot free. */
    private static Slack deque() {
        return new Slack(
                JdkField.DEQUE_ARRAY,
                (deque, length) -> 1L
                        + Math.floorMod(
                                JdkField.DEQUE_TAIL.intIn(deque) - JdkField.DEQUE_HEAD.intIn(deque),
                                Math.max(1, length)));
    }

    private static Slack hashed(JdkField table, JdkField size, JdkField loadFactor, boolean powerOfTwo) {
        return new Slack(table, (map, length) -> {
            long slots = slots(size.intIn(map), Float.intBitsToFloat(loadFactor.intIn(map)));
            return powerOfTwo ? powerOfTwo(slots) : slots;
        });
    }

    /** Keys and values alternate in a table that is at most two thirds full. */
    private static Slack identityMap() {
        return new Slack(
                JdkField.IDENTITY_MAP_TABLE, (map, length) -> powerOfTwo(3L * JdkField.IDENTITY_MAP_SIZE.intIn(map)));
    }

    /** It grows on reaching its load factor, not on passing it. Contended updates are counted in cells. */
    private static Slack concurrentMap() {
        return new Slack(JdkField.CONCURRENT_MAP_TABLE, (map, length) -> {
            long size = JdkField.CONCURRENT_MAP_COUNT.longIn(map);
            if (JdkField.CONCURRENT_MAP_CELLS.reference(map) instanceof Object[] counters) {
                for (Object cell : counters) {
                    size += cell == null ? 0 : JdkField.CONCURRENT_MAP_CELL_COUNT.longIn(cell);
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
