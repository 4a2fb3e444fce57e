package dev.heapglass.hotspot;

import com.sun.management.GcInfo;
import dev.heapglass.jdk.VmFlags;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Map;

/** HotSpot's {@code capacity_at_last_gc} and {@code used_at_last_gc}, which its tables do not export. */
public record HeapAfterGc(long capacityBytes, long usedBytes) {
    /** Before the first collection that updates them, the heap as the JVM started: empty. */
    public static HeapAfterGc last() {
        Collector collector = Collector.running();
        GcInfo last = Collector.last(collector.wholeHeapBean);
        // Only G1 updates them after a young collection.
        GcInfo young = collector == Collector.G1 ? Collector.last(collector.youngBean) : null;
        if (young != null && (last == null || young.getEndTime() > last.getEndTime())) {
            last = young;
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
