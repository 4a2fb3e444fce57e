package dev.heapglass.handles;

import dev.heapglass.base.HeapChanged;
import dev.heapglass.base.Progress;
import dev.heapglass.hotspot.Addresses;
import dev.heapglass.hotspot.Collector;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one attempt from touching its handles while ZGC may be trying to free them.
 *
 * <p>The other collectors make their last try in a pause. ZGC makes it in a concurrent cycle, and throws an {@link
 * OutOfMemoryError} if that cycle frees too little. Any read of a soft or weak reference during a cycle keeps its referent.
 * Nothing tells us which cycle is a last try, so the walk sits out every cycle of the whole heap that begins under it.
 * Under any other collector this class does nothing. Thread-safe.
 */
public final class ZgcCycles {
    static final boolean RUNNING = Collector.running().isZgc();

    private static final long POLL_NANOS = 1_000_000;

    /** Waits may add up to this, and to four times the time in which the walk could work. */
    private static final long PATIENCE_NANOS = 3_000_000_000L;

    /** Without libjvm's counter, a pause may be a cycle's last. If no cycle ends within this time, it was. */
    private static final long QUIET_NANOS = 1_000_000_000;

    private final @Nullable Addresses addresses;
    private final boolean waits;
    private final Progress progress;
    private final long startNanos = System.nanoTime();
    private volatile long seen;
    private long finishedWhenSeen;
    private long waitedNanos;

    /**
     * @param addresses null on the portable route, which learns of a cycle a little later
     * @param waits false for an attempt that cannot outlast a cycle anyway
     */
    public ZgcCycles(@Nullable Addresses addresses, boolean waits, Progress progress) {
        this.addresses = addresses;
        this.waits = waits;
        this.progress = progress;
        this.finishedWhenSeen = RUNNING ? Collector.wholeHeapCollections() : 0;
        this.seen = RUNNING ? started() : 0;
    }

    /** Whether a cycle has begun that we have not dealt with. */
    boolean isNew() {
        return RUNNING && addresses != null && addresses.wholeHeapCollections() != seen;
    }

    /** Costs one load. */
    void checkQuickly(boolean yields) {
        if (isNew()) {
            sitOut(yields);
        }
    }

    void check(boolean yields) {
        if (RUNNING && started() != seen) {
            sitOut(yields);
        }
    }

    private long started() {
        return addresses != null ? addresses.wholeHeapCollections() : Collector.wholeHeapPauses();
    }

    private synchronized void sitOut(boolean yields) {
        if (yields && !waits) {
            throw HeapChanged.MOVED;
        }
        long since = System.nanoTime();
        while (yields && started() != seen && isUnderWay(since)) {
            long before = System.nanoTime();
            LockSupport.parkNanos(POLL_NANOS);
            progress.checkCancelled();
            waitedNanos += System.nanoTime() - before;
            if (waitedNanos > PATIENCE_NANOS + 4 * (System.nanoTime() - startNanos - waitedNanos)
                    && Collector.wholeHeapCollections() > finishedWhenSeen) {
                throw HeapChanged.FILLING_UP;
            }
        }
        finishedWhenSeen = Collector.wholeHeapCollections();
        seen = addresses != null && yields ? finishedWhenSeen : started();
    }

    private boolean isUnderWay(long since) {
        return addresses != null
                ? Collector.wholeHeapCollections() != started()
                : Collector.wholeHeapCollections() == finishedWhenSeen && System.nanoTime() - since < QUIET_NANOS;
    }
}
