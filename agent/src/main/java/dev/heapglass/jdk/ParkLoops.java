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

    // Constants, so that a host's thread that is about to park need not call our class loader for them.
    private static final Class<?> SYNCHRONIZER = AbstractOwnableSynchronizer.class;
    private static final Class<?> CONDITION = Condition.class;

    private ParkLoops() {}

    /** Whether {@code thread} is parked in such a loop, going by the blocker that it named. */
    public static boolean holds(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        if (blocker == null || blocker.getClass().getClassLoader() != null) {
            return false;
        }
        if (SYNCHRONIZER.isInstance(blocker) || CONDITION.isInstance(blocker)) {
            return true;
        }
        // No lambda: a host's thread comes here from inside a park, where linking one could deadlock.
        for (int i = 0; i < BLOCKERS.size(); i++) {
            if (blocker.getClass().getName().startsWith(BLOCKERS.get(i))) {
                return true;
            }
        }
        return false;
    }
}
