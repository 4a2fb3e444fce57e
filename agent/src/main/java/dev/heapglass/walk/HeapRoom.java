package dev.heapglass.walk;

import dev.heapglass.base.HeapChanged;
import dev.heapglass.base.HeapUse;
import dev.heapglass.base.MemoryBudget;
import dev.heapglass.base.Progress;
import dev.heapglass.handles.HandleStore;
import dev.heapglass.handles.ZgcCycles;
import dev.heapglass.hotspot.Collector;
import dev.heapglass.jdk.FullCollections;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps one attempt from crowding the host's heap. Thread-safe.
 *
 * <p>Whatever the walk refers to stays alive, and one handle can keep a whole structure that the host has dropped. The
 * {@link HandleStore} lets the JVM take all that back as a last resort, but only after a full collection, and not what a
 * thread has in its hands at that instant. So the walk also watches the heap, and stands back before it comes to that.
 */
final class HeapRoom implements AutoCloseable {
    private static final int WAITS_FOR_ROOM = 50;
    private static final long WAIT_NANOS = 10_000_000;

    /** At a rate that would take more waits than this to fill the heap, the host is not about to need the room. */
    private static final int WAITS_TO_BE_CALM = 100;

    final HandleStore handles;

    private final MemoryBudget budget;
    private final Progress progress;
    private final boolean firm;
    private final long maxBytes = HeapUse.maxBytes();
    private final long usedAtStart = HeapUse.usedBytes();

    private volatile long collections = Collector.collections();
    private volatile long fullCollections = FullCollections.count();
    private volatile long mostFreeBytes = maxBytes - usedAtStart;
    private volatile long waitBelowBytes = scarceBytes();

    /** @param firm whether to keep the handles from the JVM while over half of the heap is free */
    HeapRoom(MemoryBudget budget, ZgcCycles cycles, boolean firm, Progress progress) {
        this.budget = budget;
        this.progress = progress;
        this.firm = firm;
        this.handles = new HandleStore(this::reserve, cycles);
        handles.holdFirmly(firm && mostFreeBytes > maxBytes / 2);
    }

    MemoryBudget budget() {
        return budget;
    }

    /** The heap in use as the attempt began, garbage included. */
    long usedAtStart() {
        return usedAtStart;
    }

    /** The most that has been free during the attempt. */
    long mostFreeBytes() {
        return mostFreeBytes;
    }

    /** Takes heap for a table that the walk cannot do without. */
    void reserve(long bytes) {
        reserve(budget, bytes, progress);
    }

    /** A heap that is full of garbage gets a moment to be collected. */
    static void reserve(MemoryBudget budget, long bytes, Progress progress) {
        for (int wait = 0; wait < WAITS_FOR_ROOM && budget.capAllows(bytes); wait++) {
            if (budget.tryTakeHeap(bytes)) {
                return;
            }
            LockSupport.parkNanos(WAIT_NANOS);
            progress.checkCancelled();
        }
        budget.takeHeap(bytes);
    }

    /**
     * Called every few microseconds of work, by a thread that has none of the host's objects in its hands. Waits while
     * the host is using up the last of the room.
     *
     * @throws HeapChanged if a collection has not brought the room back, which may be the walk's doing
     */
    void watch() {
        long free = HeapUse.freeBytes();
        if (free < maxBytes / 4 && FullCollections.count() != fullCollections) {
            throw giveUp();
        } else if (free < waitBelowBytes || free > mostFreeBytes || Collector.collections() != collections) {
            judge();
        }
        handles.holdFirmly(firm && free > maxBytes / 2);
        handles.touch();
    }

    /** After a long wait. The room that collections left meanwhile has been used since, and says nothing. */
    void resume() {
        collections = Collector.collections();
        fullCollections = FullCollections.count();
    }

    private synchronized void judge() {
        long freeBefore = Long.MAX_VALUE;
        while (true) {
            long collectionsNow = Collector.collections();
            long free = HeapUse.freeBytes();
            if (free > mostFreeBytes || collectionsNow != collections) {
                mostFreeBytes = Math.max(mostFreeBytes, free);
                collections = collectionsNow;
                waitBelowBytes = scarceBytes();
                fullCollections = FullCollections.count();
                if (free < waitBelowBytes) {
                    throw giveUp();
                }
            }
            if (free >= waitBelowBytes) {
                return;
            } else if (freeBefore - free <= free / WAITS_TO_BE_CALM) {
                waitBelowBytes = free / 2;
                return;
            }
            freeBefore = free;
            handles.holdFirmly(false);
            LockSupport.parkNanos(WAIT_NANOS);
            progress.checkCancelled();
        }
    }

    private HeapChanged giveUp() {
        handles.letGo();
        return HeapChanged.FILLING_UP;
    }

    /** Room is scarce when half of it has gone, and under a quarter of the heap is left. */
    private long scarceBytes() {
        return Math.min(mostFreeBytes / 2, maxBytes / 4);
    }

    @Override
    public void close() {
        handles.close();
    }
}
