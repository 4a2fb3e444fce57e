package dev.heapglass.base;

import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.OptionalLong;

/** The memory outside the heap that the host will not need: the system's room, less what the heap can still grow by. */
public final class SpareOffHeap {
    private static final long SMALLEST_WALK_BYTES = 4 << 20;

    /** Address marks take at most a 64th of the heap, and a budget gives half of what is spare. */
    private static final int HEAP_BYTES_PER_MARK_BYTE = 24;

    private SpareOffHeap() {}

    public static long bytes() {
        SystemMemory system = new SystemMemory(new File("/"));
        OptionalLong room = system.roomBytes();
        if (room.isEmpty()) {
            // Other systems count their file cache as used, so a share of all memory is taken to be free.
            OperatingSystemMXBean other = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
            long free = Math.max(other.getFreeMemorySize(), other.getTotalMemorySize() / 8);
            return bytes(free, HeapUse.maxBytes(), HeapUse.committedBytes());
        }
        // Committed heap takes memory only once it has been written to.
        long outsideHeap =
                ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed();
        long residentHeap = Math.min(HeapUse.committedBytes(), system.anonymousBytes() - outsideHeap);
        return bytes(room.getAsLong(), HeapUse.maxBytes(), residentHeap);
    }

    /**
     * A heap may be allowed more than the system has. Then nothing is spare by the rule, but the marks of a histogram are
     * still granted while they fit four times: they are small, and gone in seconds.
     */
    static long bytes(long roomBytes, long maxHeapBytes, long residentHeapBytes) {
        long forMarks = Math.min(roomBytes / 2, 2 * SMALLEST_WALK_BYTES + residentHeapBytes / HEAP_BYTES_PER_MARK_BYTE);
        return Math.max(roomBytes - Math.max(0, maxHeapBytes - residentHeapBytes), forMarks);
    }
}
