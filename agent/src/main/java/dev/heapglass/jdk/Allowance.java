package dev.heapglass.jdk;

import dev.heapglass.base.HeapUse;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The garbage that one walk may make by reading stacks with a StackWalker, which allocates for every frame. It is half of
 * what the host could spare as the walk began, and follows the heap down if the host takes that room. Thread-safe.
 */
public final class Allowance {
    private static final long MAX_RESERVE_BYTES = 256 << 20;

    /** Garbage counts as used, so a healthy heap can look full for a moment. This much is a few hundred stacks. */
    private static final long FLOOR_BYTES = 2 << 20;

    private final long grantedBytes = Math.max(FLOOR_BYTES, spareBytes() / 2);
    private final AtomicLong spentBytes = new AtomicLong();

    /**
     * The free heap beyond a reserve; negative if there is less. Catching OutOfMemoryError is not enough, since the JVM may
     * be set to exit on it, and a collector cannot fill the last part.
     */
    public static long spareBytes() {
        return HeapUse.freeBytes() - Math.min(HeapUse.maxBytes() / 20, MAX_RESERVE_BYTES);
    }

    public long bytesLeft() {
        long left = grantedBytes - spentBytes.get();
        return left <= 0 ? 0 : Math.min(left, spareBytes());
    }

    /** A negative amount gives some back. */
    public void spend(long bytes) {
        spentBytes.addAndGet(bytes);
    }
}
