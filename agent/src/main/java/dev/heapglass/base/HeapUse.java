package dev.heapglass.base;

/** How full the host's heap is, right now. Garbage counts as used, since only a GC could tell. Allocates nothing. */
public final class HeapUse {
    private HeapUse() {}

    public static long maxBytes() {
        return Runtime.getRuntime().maxMemory();
    }

    public static long committedBytes() {
        return Runtime.getRuntime().totalMemory();
    }

    public static long usedBytes() {
        return committedBytes() - Runtime.getRuntime().freeMemory();
    }

    /** With what the heap can still grow by. */
    public static long freeBytes() {
        return maxBytes() - usedBytes();
    }
}
