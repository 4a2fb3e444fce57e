package dev.heapglass.vm;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Map;
import java.util.Set;

/** HotSpot's {@code capacity_at_last_gc} and {@code used_at_last_gc}, which its tables do not export. */
public record HeapAfterGc(long capacityBytes, long usedBytes) {
    /** The collections that update the two. Only G1 does so after a young one. */
    private static final Set<String> COLLECTORS = Set.of(
            "MarkSweepCompact",
            "PS MarkSweep",
            "G1 Young Generation",
            "G1 Old Generation",
            "ZGC Cycles",
            "ZGC Major Cycles",
            "Shenandoah Cycles");

    /** Before the first such collection, the heap as the JVM started: empty. */
    public static HeapAfterGc last() {
        GcInfo last = null;
        for (GarbageCollectorMXBean bean : ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class)) {
            GcInfo info =
                    COLLECTORS.contains(bean.getName()) && bean.getCollectionCount() > 0 ? bean.getLastGcInfo() : null;
            if (info != null && (last == null || info.getEndTime() >= last.getEndTime())) {
                last = info;
            }
        }
        if (last == null) {
            return new HeapAfterGc(VmFlags.number("InitialHeapSize", 0), 0);
        }
        Map<String, MemoryUsage> after = last.getMemoryUsageAfterGc();
        long capacity = 0;
        long used = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            MemoryUsage usage = after.get(pool.getName());
            if (usage != null && pool.getType() == MemoryType.HEAP) {
                capacity += usage.getCommitted();
                used += usage.getUsed();
            }
        }
        return new HeapAfterGc(capacity, used);
    }
}
