package dev.heapglass.base;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** What threads have spent, as the JVM measures it. A figure is 0 if the host has switched its measurement off. */
public record Effort(long cpuNanos, long allocatedBytes) {
    public static final Effort NONE = new Effort(0, 0);

    /** What the calling thread has spent since it started. */
    public static Effort ofThisThread() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return new Effort(
                Math.max(0, threads.getCurrentThreadCpuTime()), Math.max(0, threads.getCurrentThreadAllocatedBytes()));
    }

    public Effort plus(Effort other) {
        return new Effort(cpuNanos + other.cpuNanos, allocatedBytes + other.allocatedBytes);
    }

    public Effort minus(Effort other) {
        return new Effort(cpuNanos - other.cpuNanos, allocatedBytes - other.allocatedBytes);
    }
}
