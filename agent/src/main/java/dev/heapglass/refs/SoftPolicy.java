package dev.heapglass.refs;

/**
 * HotSpot's {@code ReferencePolicy}, as set up at the start of one GC.
 *
 * @param freeMb the whole MiB that the policy takes to be free
 * @param clockMillis the time by which the GC judges: as a rule that of the GC before it
 */
public record SoftPolicy(Name name, long freeMb, long msPerMb, long clockMillis) {
    private static final long MB = 1 << 20;

    /** Which memory a policy takes to be free. */
    public enum Name {
        /** {@code LRUMaxHeapPolicy}: the largest heap, less what the last GC left. */
        LRU_MAX,
        /** {@code LRUCurrentHeapPolicy}: the heap as committed after the last GC, less what that GC left. */
        LRU_CURRENT,
        /** {@code AlwaysClearPolicy}: the last resort before an {@code OutOfMemoryError}. */
        ALWAYS_CLEAR
    }

    static SoftPolicy of(Name name, long maxBytes, long capacityBytes, long usedBytes, long msPerMb, long clockMillis) {
        long freeBytes = switch (name) {
            case LRU_MAX -> maxBytes - usedBytes;
            case LRU_CURRENT -> capacityBytes - usedBytes;
            case ALWAYS_CLEAR -> 0;
        };
        return new SoftPolicy(name, Math.max(0, freeBytes) / MB, msPerMb, clockMillis);
    }

    /** The longest that a soft reference may have been idle and be kept. */
    public long maxIdleMillis() {
        long product = freeMb * msPerMb;
        return Math.multiplyHigh(freeMb, msPerMb) == 0 && product >= 0 ? product : Long.MAX_VALUE;
    }

    /** A GC during the walk may have moved the timestamp past our reading of the clock. */
    long idleMillis(long timestamp) {
        return Math.max(0, clockMillis - timestamp);
    }

    boolean clears(long timestamp) {
        return name == Name.ALWAYS_CLEAR || idleMillis(timestamp) > maxIdleMillis();
    }
}
