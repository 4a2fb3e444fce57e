package dev.heapglass.jdk;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The collections that stop the host while they trace the whole heap. ZGC and Shenandoah count as having none. */
public final class FullCollections {
    private static final long WATCH_NANOS = 2_000_000_000L;
    private static final long LOOK_NANOS = 20_000_000;

    /** So long without a full collection ends a series. */
    private static final long CALM_NANOS = 10_000_000_000L;

    private static final @Nullable GarbageCollectorMXBean BEAN = bean();

    private static long seen;
    private static long seenNanos;
    private static boolean inSeries;

    private FullCollections() {}

    public static long count() {
        return BEAN == null ? 0 : BEAN.getCollectionCount();
    }

    /** Whether one follows another. If there has been one since the last call, it may take two seconds to tell. */
    static synchronized boolean keepComing() {
        inSeries &= System.nanoTime() - seenNanos < CALM_NANOS;
        long count = count();
        if (count != seen) {
            for (long start = System.nanoTime(); !inSeries && System.nanoTime() - start < WATCH_NANOS; ) {
                LockSupport.parkNanos(LOOK_NANOS);
                inSeries = count() != count;
            }
            seen = count();
            seenNanos = System.nanoTime();
        }
        return inSeries;
    }

    private static @Nullable GarbageCollectorMXBean bean() {
        var beans = PlatformBeans.list("getGarbageCollectorMXBeans");
        for (Object each : beans != null ? beans : ManagementFactory.getGarbageCollectorMXBeans()) {
            if (each instanceof GarbageCollectorMXBean bean
                    && (bean.getName().contains("MarkSweep") || bean.getName().equals("G1 Old Generation"))) {
                return bean;
            }
        }
        return null;
    }
}
