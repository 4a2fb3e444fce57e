package dev.heapglass.jdk;

import java.util.Hashtable;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a JDK map that takes its old table apart as it resizes. Maps that only copy need no care: their old table
 * stays a true picture of the moment when we read it.
 *
 * @param next the link in a chain of entries; 0 if keys and values lie in the table itself
 * @param nextTable where a resize in progress shows; 0 if it does not
 */
public record JdkMap(Class<?> type, long table, long size, long next, long nextTable) {
    /** The smallest map worth watching. Smaller ones resize, and are scanned, within microseconds. */
    private static final int LARGE = 4096;

    private static final List<JdkMap> ALL = !Feature.CHANGING_COLLECTIONS.isOn()
            ? List.of()
            : List.of(
                    of(JdkField.HASH_MAP_TABLE, JdkField.HASH_MAP_SIZE, JdkField.HASH_MAP_NEXT.offset(), 0),
                    of(JdkField.HASHTABLE_TABLE, JdkField.HASHTABLE_SIZE, JdkField.HASHTABLE_NEXT.offset(), 0),
                    of(JdkField.WEAK_MAP_TABLE, JdkField.WEAK_MAP_SIZE, JdkField.WEAK_MAP_NEXT.offset(), 0),
                    of(JdkField.IDENTITY_MAP_TABLE, JdkField.IDENTITY_MAP_SIZE, 0, 0),
                    // Its size is spread over cells. Its threshold is negative during a resize.
                    of(
                            JdkField.CONCURRENT_MAP_TABLE,
                            JdkField.CONCURRENT_MAP_THRESHOLD,
                            0,
                            JdkField.CONCURRENT_MAP_NEXT_TABLE.offset()));

    public static @Nullable JdkMap of(Class<?> type) {
        for (JdkMap map : ALL) {
            if (map.type.isAssignableFrom(type)) {
                return map;
            }
        }
        return null;
    }

    private static JdkMap of(JdkField table, JdkField size, long next, long nextTable) {
        return new JdkMap(table.declarer(), table.offset(), size.offset(), next, nextTable);
    }

    public boolean isLarge(Object map) {
        return Integer.compareUnsigned(Raw.getInt(map, size), LARGE) >= 0;
    }

    public @Nullable Object tableOf(Object map) {
        return Raw.reference(map, table);
    }

    /** Whether the map's table holds its entries, or at least 199 in 200 of them: no resize is half done.
     * This may take milliseconds, so it asks for the map at each step and does not keep it from a GC. */
    public boolean isSettled(Supplier<Object> map) {
        if (nextTable != 0) {
            return Raw.reference(map.get(), nextTable) == null;
        }
        int sizeBefore = Raw.getInt(map.get(), size);
        int length = tableOf(map.get()) instanceof Object[] slots ? slots.length : 0;
        // A resize goes from the first slot to the last, so it leaves the new table's end or the old table's start
        // empty. Only Hashtable scatters entries. Keys that count upwards leave the end empty too, so then we count.
        int window = length / 512;
        if (length == 0
                || (type != Hashtable.class
                        && filled(map, 0, window) > 0
                        && filled(map, length - window, length) > 0)) {
            return true;
        }
        long entries = filled(map, 0, length) / (next == 0 ? 2 : 1);
        if (next != 0 && !isNearly(entries, sizeBefore)) {
            entries = chained(map, length, sizeBefore);
        }
        return isNearly(entries, Math.min(sizeBefore, Raw.getInt(map.get(), size)));
    }

    private static boolean isNearly(long entries, long size) {
        return 200 * entries >= 199 * size;
    }

    private @Nullable Object slot(Object map, int index) {
        return tableOf(map) instanceof Object[] slots && index < slots.length ? slots[index] : null;
    }

    private int filled(Supplier<Object> map, int from, int to) {
        int filled = 0;
        for (int i = from; i < to; i++) {
            filled += slot(map.get(), i) == null ? 0 : 1;
        }
        return filled;
    }

    /** Stops at {@code limit}, because a map that was used without a lock can hold a ring. */
    private long chained(Supplier<Object> map, int length, int limit) {
        long entries = 0;
        for (int i = 0; i < length; i++) {
            for (Object entry = slot(map.get(), i);
                    entry != null && entries < limit;
                    entry = Raw.reference(entry, next)) {
                entries++;
            }
        }
        return entries;
    }
}
