package dev.heapglass.jdk;

import dev.heapglass.base.HeapUse;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.List;
import jdk.internal.access.SharedSecrets;

/** The room that is left in the JVM's memory pools. A reading allocates a few hundred bytes and loads no class. */
final class MemoryPools {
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
     * The heap's room once a cheap collection has run. What was allocated since the last one is taken for garbage, except
     * in an old generation, which only a costly one clears.
     */
    static long heapBytesLeft() {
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
                long kept = old ? now.getUsed() : Math.min(now.getUsed(), afterGc.getUsed());
                held += kept;
                outsideSurvivors += name.contains("Survivor") ? 0 : now.getMax() - kept;
                edenHasOwnLimit |= name.contains("Eden") && now.getMax() > 0;
                // ShenandoahEvacReserve, which the host cannot allocate in.
                reserve = name.startsWith("Shenandoah") ? HeapUse.maxBytes() / 20 : reserve;
            }
        }
        // Serial and Parallel count a survivor space in the heap's size, but a new object cannot rely on it.
        return edenHasOwnLimit ? outsideSurvivors : HeapUse.maxBytes() - held - reserve;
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

    /** The public way first finds every kind of platform bean, which loads a hundred classes at the host's start-up. */
    private static List<?> pools() {
        try {
            // Its initialiser loads the native library.
            MethodHandles.lookup().ensureInitialized(ManagementFactory.class);
            Class<?> helper = Class.forName("sun.management.ManagementFactoryHelper");
            SharedSecrets.getJavaLangAccess()
                    .addExports(helper.getModule(), helper.getPackageName(), MemoryPools.class.getModule());
            return (List<?>) helper.getMethod("getMemoryPools").invoke(null);
        } catch (ReflectiveOperationException | LinkageError changed) {
            return ManagementFactory.getMemoryPoolMXBeans();
        }
    }
}
