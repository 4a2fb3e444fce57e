package dev.heapglass.hotspot;

import com.sun.management.GcInfo;
import dev.heapglass.base.HeapUse;
import dev.heapglass.hotspot.HeapFigure.Source;
import dev.heapglass.jdk.PerfCounters;
import dev.heapglass.jdk.Release;
import dev.heapglass.jdk.VmFlags;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Finds the best figure that the JVM has for its live bytes. It never causes a collection. */
public final class HeapFigures {
    private static final Collector COLLECTOR = Collector.running();

    private final @Nullable G1Liveness g1;
    private final long jvmStartMillis = ManagementFactory.getRuntimeMXBean().getStartTime();

    private final Map<String, MemoryPoolMXBean> pools = new HashMap<>();

    /** @param portable read nothing from libjvm; G1's marking then gives no figure */
    public HeapFigures(boolean portable) {
        g1 = portable ? null : VmStructures.running().g1Liveness();
        ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .forEach(pool -> pools.put(pool.getName(), pool));
    }

    /** The latest figure for live bytes, or else the latest upper bound. */
    public HeapFigure best() {
        GcInfo young = Collector.last(COLLECTOR.youngBean);
        HeapFigure live = later(afterFullGc(young), later(afterCycle(young), afterMarking(young)));
        HeapFigure bound =
                new HeapFigure(Source.HEAP_IN_USE, HeapUse.usedBytes(), 0, System.currentTimeMillis(), false);
        if (young != null && (live == null || end(young) > live.epochMillis()) && usedAfter(young) < bound.bytes()) {
            bound = new HeapFigure(Source.YOUNG_GC, usedAfter(young), 0, end(young), false);
        }
        // The heap has shrunk below the figure since, so that much was dropped.
        return live == null
                ? bound
                : new HeapFigure(
                        live.source(),
                        Math.min(live.bytes(), bound.bytes()),
                        live.marginBytes(),
                        live.epochMillis(),
                        live.collectedSince());
    }

    private static @Nullable HeapFigure later(@Nullable HeapFigure a, @Nullable HeapFigure b) {
        return a == null || (b != null && b.epochMillis() > a.epochMillis()) ? b : a;
    }

    /**
     * How much of a figure is the unused end of regions that one large array has to itself; empty if that is unknown.
     * It may read a little of every such array.
     */
    public OptionalLong largeArraySlackBytes() {
        return switch (COLLECTOR) {
            case SERIAL, PARALLEL, EPSILON -> OptionalLong.of(0);
            default -> g1 == null ? OptionalLong.empty() : g1.humongousSlackBytes();
        };
    }

    private @Nullable HeapFigure afterFullGc(@Nullable GcInfo young) {
        GcInfo full = COLLECTOR.movesConcurrently() ? null : Collector.last(COLLECTOR.wholeHeapBean);
        return full == null
                ? null
                : new HeapFigure(Source.FULL_GC, usedAfter(full), deadWood(full), end(full), isAfter(young, end(full)));
    }

    /** Rather than move what lies behind it, a full GC leaves some garbage in place. */
    private static long deadWood(GcInfo full) {
        MemoryUsage old = Objects.requireNonNull(full.getMemoryUsageAfterGc().get(COLLECTOR.oldPool));
        long percent = VmFlags.number("MarkSweepDeadRatio", 5);
        if (COLLECTOR == Collector.PARALLEL && Release.PARALLEL_LEAVES_EXTRA_GARBAGE) {
            // PSParallelCompact::dead_wood_limiter adds a bell curve over the density, which stays under a tenth.
            percent += 10;
        }
        // G1 applies the ratio to each region that it skips, the others to the whole space.
        return (COLLECTOR == Collector.G1 ? old.getUsed() : old.getCommitted()) * percent / 100;
    }

    private @Nullable HeapFigure afterCycle(@Nullable GcInfo young) {
        GcInfo cycle = COLLECTOR.movesConcurrently() ? Collector.last(COLLECTOR.wholeHeapBean) : null;
        if (cycle == null) {
            return null;
        }
        long used = usedAfter(cycle);
        boolean collectedSince = isAfter(young, end(cycle));
        // What the host allocated while the cycle ran survives it. The rate since then stands in for the rate then.
        long sinceMillis = Math.max(1, System.currentTimeMillis() - end(cycle));
        long allocated = 2 * Math.max(0, HeapUse.usedBytes() - used) * (cycle.getDuration() + 1) / sinceMillis;
        MemoryUsage youngAfter = cycle.getMemoryUsageAfterGc().get(COLLECTOR.survivorPool);
        if (youngAfter != null) {
            allocated = collectedSince ? youngAfter.getUsed() : Math.min(allocated, youngAfter.getUsed());
        } else if (COLLECTOR == Collector.SHENANDOAH && pools.size() > 1) {
            // In its generational mode a cycle may leave the old generation alone, and does not say so.
            return new HeapFigure(Source.YOUNG_GC, used, 0, end(cycle), false);
        }
        // ZGC counts whole pages. It fills one medium page by allocating and one by relocating, each half empty on
        // average. Both collectors leave a region alone that is up to a quarter garbage.
        long page = mediumPageBytes();
        return new HeapFigure(
                Source.GC_CYCLE, Math.max(0, used - page), used / 4 + 2 * page + allocated, end(cycle), collectedSince);
    }

    /** As {@code ZHeuristics::set_medium_page_size}; 0 if there are no such pages. */
    private static long mediumPageBytes() {
        long bytes = Long.highestOneBit(Math.min(HeapUse.maxBytes() / 32, 32 << 20));
        return COLLECTOR == Collector.SHENANDOAH || bytes <= 2 << 20 ? 0 : bytes;
    }

    private @Nullable HeapFigure afterMarking(@Nullable GcInfo young) {
        OptionalLong ended = g1 == null ? OptionalLong.empty() : markingEnd();
        MemoryPoolMXBean old = pools.get(COLLECTOR.oldPool);
        if (g1 == null || ended.isEmpty() || young == null || old == null) {
            return null;
        }
        boolean countsLive = Release.G1_RECORDS_LIVE_BYTES;
        long collections = Collector.events();
        OptionalLong sum = g1.markingSum(countsLive);
        // As the last pause that freed old regions left it: a pause of the marking, or a mixed collection.
        long oldUsed =
                Math.min(old.getCollectionUsage().getUsed(), old.getUsage().getUsed());
        if (sum.isEmpty() || collections != Collector.events()) {
            return null;
        }
        long marked = countsLive ? sum.getAsLong() : Math.max(0, oldUsed - sum.getAsLong());
        boolean collectedSince = isAfter(young, ended.getAsLong());
        // Marking takes as live whatever the young GC that starts it has copied.
        long assumed = collectedSince ? 0 : used(young.getMemoryUsageAfterGc(), COLLECTOR.survivorPool);
        if (countsLive && !collectedSince) {
            assumed += Math.max(
                    0,
                    used(young.getMemoryUsageAfterGc(), COLLECTOR.oldPool)
                            - used(young.getMemoryUsageBeforeGc(), COLLECTOR.oldPool));
        }
        // From JDK 20 we cannot tell what was promoted during the marking from what it marked.
        long promoted = countsLive ? 0 : collectedSince ? marked / 2 : marked / 4;
        return new HeapFigure(
                Source.MARKING_CYCLE, marked + assumed, assumed + promoted, ended.getAsLong(), collectedSince);
    }

    /** When the last Remark or Cleanup pause ended. JDK 17 has no bean for them. */
    private OptionalLong markingEnd() {
        if (Collector.bean(Collector.G1_MARKING_PAUSES) != null) {
            GcInfo pause = Collector.last(Collector.G1_MARKING_PAUSES);
            return pause == null ? OptionalLong.empty() : OptionalLong.of(end(pause));
        }
        long ticks = PerfCounters.number("sun.gc.collector.2.lastExitTime").orElse(0);
        if (ticks == 0) {
            return OptionalLong.empty();
        }
        long ticksPerMilli = PerfCounters.number("sun.os.hrt.frequency").orElseThrow() / 1000;
        return OptionalLong.of(PerfCounters.number("sun.rt.createVmBeginTime").orElseThrow() + ticks / ticksPerMilli);
    }

    private boolean isAfter(@Nullable GcInfo collection, long epochMillis) {
        return collection != null && jvmStartMillis + collection.getStartTime() > epochMillis;
    }

    private long end(GcInfo collection) {
        return jvmStartMillis + collection.getEndTime();
    }

    private long usedAfter(GcInfo collection) {
        return collection.getMemoryUsageAfterGc().entrySet().stream()
                .filter(pool -> pools.containsKey(pool.getKey()))
                .mapToLong(pool -> pool.getValue().getUsed())
                .sum();
    }

    private static long used(Map<String, MemoryUsage> usageByPool, String pool) {
        MemoryUsage usage = usageByPool.get(pool);
        return usage == null ? 0 : usage.getUsed();
    }
}
