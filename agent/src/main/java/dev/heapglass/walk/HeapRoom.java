package dev.heapglass.walk;

import dev.heapglass.base.HeapUse;
import dev.heapglass.base.MemoryBudget;
import dev.heapglass.hotspot.Collector;
import dev.heapglass.hotspot.HeapChanged;
import dev.heapglass.jdk.Raw;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps one attempt from crowding the host's heap. Besides its tables, a walk keeps alive whatever they point to: one
 * handle to a dequeued node can retain everything that passed through the queue since. So when collections stop freeing
 * room, the attempt lets go of everything.
 */
final class HeapRoom {
    private static final int WAITS_FOR_ROOM = 50;
    private static final long WAIT_NANOS = 10_000_000;
    /** Enough GC events to span two concurrent cycles; after a pause, the room that it made shows at once. */
    private static final int EVENTS_PER_JUDGEMENT = Collector.running().movesConcurrently() ? 10 : 1;

    private final MemoryBudget budget;
    private final long maxBytes = HeapUse.maxBytes();
    private final long usedAtStart = HeapUse.usedBytes();
    private long leastUsedEver = usedAtStart;
    private long leastUsedLately = Long.MAX_VALUE;
    private long judgedAtEvent = Collector.events();

    HeapRoom(MemoryBudget budget) {
        this.budget = budget;
    }

    static long referenceArrayBytes(int length) {
        return Raw.ELEMENTS_OFFSET + (long) length * Raw.REFERENCE_BYTES;
    }

    MemoryBudget budget() {
        return budget;
    }

    /** The heap in use as the attempt began, garbage included. */
    long usedAtStart() {
        return usedAtStart;
    }

    /** Takes heap for a table that the walk cannot do without. A heap full of garbage gets a moment to be collected. */
    void reserve(long bytes) {
        for (int wait = 0; wait < WAITS_FOR_ROOM; wait++) {
            if (budget.tryTakeHeap(bytes)) {
                return;
            }
            LockSupport.parkNanos(WAIT_NANOS);
        }
        budget.takeHeap(bytes);
    }

    /**
     * Called every few milliseconds. Returns the count of GC events.
     *
     * @throws HeapChanged if less than a quarter of the heap is free after collections, and half of the room has gone
     */
    synchronized long check() {
        long events = Collector.events();
        leastUsedLately = Math.min(leastUsedLately, HeapUse.usedBytes());
        if (events - judgedAtEvent >= EVENTS_PER_JUDGEMENT) {
            long room = maxBytes - leastUsedLately;
            if (room < maxBytes / 4 && room < (maxBytes - leastUsedEver) / 2) {
                throw new HeapChanged("the heap was filling up, and the host comes first");
            }
            leastUsedEver = Math.min(leastUsedEver, leastUsedLately);
            leastUsedLately = Long.MAX_VALUE;
            judgedAtEvent = events;
        }
        return events;
    }
}
