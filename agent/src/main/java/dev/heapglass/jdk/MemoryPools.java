package dev.heapglass.jdk;

import dev.heapglass.base.HeapUse;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.List;

/** The room that is left in the JVM's memory pools. A reading allocates a few hundred bytes and loads no class. */
public final class MemoryPools {
    /** Enough for a walk by address marks. */
    private static final long MOST_FROM_GARBAGE_BYTES = 4 << 20;

    private static final List<?> POOLS = pools();

    private MemoryPools() {}

    /** Below {@code MaxMetaspaceSize}, which limits what is committed and not what is used. */
    static long metaspaceBytesLeft() {
        return uncommitted("Metaspace");
    }

    static long classSpaceBytesLeft() {
        return uncommitted("Compressed Class Space");
    }

    /**
     * The heap that the host is not using. Young objects are most likely garbage, but only a GC could tell. So they count
     * for no more than a small walk needs, and without them an idle host with a full eden would be refused for good.
     */
    public static long spareHeapBytes() {
        return Math.max(heapBytesLeft(false), Math.min(heapBytesLeft(true) / 2, MOST_FROM_GARBAGE_BYTES));
    }

    /**
     * The heap's room, less what the collector needs to work in.
     *
     * @param afterYoungGc whether to take for garbage what was allocated since the last collection, except in an old
     *     generation, which only a costly one clears
     */
    static long heapBytesLeft(boolean afterYoungGc) {
        long held = 0;
        long reserve = 0;
        long outsideSurvivors = 0;
        boolean edenHasOwnLimit = false;
        for (int i = 0; i < POOLS.size(); i++) {
            MemoryPoolMXBean pool = (MemoryPoolMXBean) POOLS.get(i);
            MemoryUsage afterGc = pool.getCollectionUsage();
            if (afterGc != null) {
                String name = pool.getName();
                MemoryUsage now = pool.getUsage();
                boolean old = name.contains("Old") || name.contains("Tenured") || name.contains("Epsilon");
                long kept = old || !afterYoungGc ? now.getUsed() : Math.min(now.getUsed(), afterGc.getUsed());
                held += kept;
                outsideSurvivors += name.contains("Survivor") ? 0 : now.getMax() - kept;
                edenHasOwnLimit |= name.contains("Eden") && now.getMax() > 0;
                // ShenandoahEvacReserve, which the host cannot allocate in.
                reserve = name.startsWith("Shenandoah") ? HeapUse.maxBytes() / 20 : reserve;
            }
        }
        // Serial and Parallel count a survivor space in the heap's size, but a new object cannot rely on it.
        return (edenHasOwnLimit ? outsideSurvivors : HeapUse.maxBytes() - held - reserve) - collectorsBytes();
    }

    /** A collector needs a few regions to work in, and they grow with the heap. */
    static long collectorsBytes() {
        return Math.min((2 << 20) + HeapUse.maxBytes() / 128, HeapUse.maxBytes() / 8);
    }

    private static long uncommitted(String name) {
        for (int i = 0; i < POOLS.size(); i++) {
            MemoryPoolMXBean pool = (MemoryPoolMXBean) POOLS.get(i);
            if (pool.getName().equals(name)) {
                MemoryUsage usage = pool.getUsage();
                return usage.getMax() < 0 ? Long.MAX_VALUE : usage.getMax() - usage.getCommitted();
            }
        }
        return Long.MAX_VALUE;
    }

    private static List<?> pools() {
        List<?> pools = PlatformBeans.list("getMemoryPools");
        return pools != null ? pools : ManagementFactory.getMemoryPoolMXBeans();
    }
}
