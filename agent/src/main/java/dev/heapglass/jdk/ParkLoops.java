package dev.heapglass.jdk;

import java.util.List;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;

/**
 * The parks of {@code java.util.concurrent}. Each is in a loop that checks its condition and parks again for the time
 * that is left, so the caller cannot tell that the thread woke. A park of the host's own is never among them.
 */
public final class ParkLoops {
    /** With their nested classes. */
    private static final List<String> BLOCKERS = List.of(
            "java.util.concurrent.CompletableFuture$Signaller",
            "java.util.concurrent.ForkJoinPool",
            "java.util.concurrent.FutureTask",
            "java.util.concurrent.LinkedTransferQueue",
            "java.util.concurrent.Phaser$QNode",
            "java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask",
            "java.util.concurrent.SynchronousQueue",
            "java.util.concurrent.locks.StampedLock");

    private ParkLoops() {}

    /** Whether {@code thread} is parked in such a loop, going by the blocker that it named. */
    public static boolean holds(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        if (blocker == null || blocker.getClass().getClassLoader() != null) {
            return false;
        }
        String name = blocker.getClass().getName();
        return blocker instanceof AbstractOwnableSynchronizer
                || blocker instanceof Condition
                || BLOCKERS.stream().anyMatch(name::startsWith);
    }
}
