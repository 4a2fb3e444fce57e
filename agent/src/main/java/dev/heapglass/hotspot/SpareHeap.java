package dev.heapglass.hotspot;

import dev.heapglass.base.HeapUse;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import org.jspecify.annotations.Nullable;

/** The part of the heap that could be allocated right now without a collection. */
public final class SpareHeap {

    /** Serial and Parallel count a survivor space as free, but allocate nothing there. */
    private static final @Nullable MemoryPoolMXBean SURVIVORS = fixedSurvivorPool();

    /** The other collectors allocate in whole regions, and need a few to collect into. */
    private static final long REGION_RESERVE_BYTES = Math.max(3 << 20, HeapUse.maxBytes() / 50);

    private SpareHeap() {}

    /** Garbage counts as used, since only a GC could tell. May be negative. */
    public static long bytes() {
        MemoryUsage survivors = SURVIVORS == null ? null : SURVIVORS.getUsage();
        return HeapUse.freeBytes()
                - (survivors == null ? REGION_RESERVE_BYTES : survivors.getCommitted() - survivors.getUsed());
    }

    private static @Nullable MemoryPoolMXBean fixedSurvivorPool() {
        Collector collector = Collector.running();
        if (collector == Collector.SERIAL || collector == Collector.PARALLEL) {
            for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
                if (pool.getName().equals(collector.survivorPool)) {
                    return pool;
                }
            }
        }
        return null;
    }
}
