package dev.heapglass.walk;

import dev.heapglass.base.HeapUse;
import dev.heapglass.base.MemoryBudget;
import dev.heapglass.base.Progress;
import dev.heapglass.base.Refusal;
import dev.heapglass.base.Units;
import dev.heapglass.hotspot.Collector;
import java.lang.management.ManagementFactory;

/** Reserves the heap that every attempt needs, before the attempt allocates any of it. For one thread. */
final class FixedCosts {
    /** The batches, stack and caches of one thread. */
    private static final long BYTES_PER_THREAD = 128 << 10;

    /** The lists of classes, and the garbage from scanning each one's mirror. */
    private static final long BYTES_PER_CLASS = 128;

    /** The first walk also loads and links its own code. */
    private static final long FIRST_WALK_BYTES = 768 << 10;

    /** Epsilon never frees anything, so there all walks together get this share of the room that the first one found. */
    private static final int EPSILON_SHARE = 10;

    private final long roomAtFirst = HeapUse.freeBytes();
    private long spentBytes;

    void reserve(MemoryBudget budget, int threads, Progress progress) {
        long bytes = threads * BYTES_PER_THREAD
                + ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() * BYTES_PER_CLASS
                + (spentBytes == 0 ? FIRST_WALK_BYTES : 0);
        if (Collector.running() == Collector.EPSILON && spentBytes + bytes > roomAtFirst / EPSILON_SHARE) {
            throw new Refusal(
                    Refusal.Kind.NO_MEMORY,
                    "Epsilon never frees the heap that a walk takes, and walks have taken " + Units.bytes(spentBytes)
                            + " of the " + Units.bytes(roomAtFirst / EPSILON_SHARE) + " that they may");
        }
        HeapRoom.reserve(budget, bytes, progress);
    }

    /** After a walk that has allocated this much. */
    void spent(long bytes) {
        spentBytes += bytes;
    }
}
