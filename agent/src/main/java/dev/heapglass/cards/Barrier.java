package dev.heapglass.cards;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * G1's post-write barrier, after {@code g1_write_barrier_post} and {@code G1BarrierSet::invalidate}. It runs on the
 * storing thread, and neither blocks nor allocates. HotSpot's fence is left out: no refinement of ours reads the slot.
 */
final class Barrier {
    private static final AtomicIntegerFieldUpdater<StoreCounters> INSIDE =
            AtomicIntegerFieldUpdater.newUpdater(StoreCounters.class, "inside");

    private final CardTable table;
    private final CardRing ring;
    private volatile boolean open = true;

    Barrier(CardTable table, CardRing ring) {
        this.table = table;
        this.ring = ring;
    }

    /**
     * Filters a store at {@code offset} in the object at {@code holder}. Returns whether it dirtied a card.
     *
     * @param heap an argument, so that it can be a constant to the compiler
     * @param value an address, or 0 for null
     */
    boolean store(Heap heap, StoreCounters thread, long holder, long offset, long value, int site) {
        long slot = holder + offset;
        if ((slot ^ value) >>> heap.regionShift() == 0) {
            thread.sameRegion++;
        } else if (value == 0) {
            thread.nullValue++;
        } else if (heap.isYoung(holder)) {
            thread.youngCard++;
        } else {
            return mark(thread, heap.cardOf(slot), site);
        }
        return false;
    }

    /** A bulk write to an array's slots at the offsets {@code first} to {@code last}, whatever the values. */
    boolean copy(Heap heap, StoreCounters thread, long array, long first, long last, int site) {
        long card = heap.cardOf(array + first);
        long end = heap.cardOf(array + last) + 1;
        if (heap.isYoung(array)) {
            thread.youngCard += end - card;
            return false;
        }
        boolean dirtied = false;
        for (; card < end && heap.collections() == thread.collections; card++) {
            dirtied |= mark(thread, card, site);
        }
        // A GC may have moved the array.
        thread.dropped += end - card;
        return dirtied;
    }

    private boolean mark(StoreCounters thread, long card, int site) {
        INSIDE.lazySet(thread, 1);
        try {
            if (!open || thread.number == 0 || !table.has(card)) {
                thread.dropped++;
            } else if (table.isDirty((int) card, thread.collections)) {
                thread.alreadyDirty++;
            } else if (ring.hasRoom()) {
                table.dirty((int) card, thread.collections);
                ring.write(thread.number, (int) card, site, thread.collections);
                thread.hasDirtied = true;
                return true;
            } else {
                // The card stays clean, because the model, which alone cleans cards, will not hear of it.
                thread.dropped++;
            }
            return false;
        } finally {
            INSIDE.lazySet(thread, 0);
        }
    }

    /** A barrier that filters like this one and dirties nothing. */
    Barrier closedTwin() {
        Barrier twin = new Barrier(table, ring);
        twin.close();
        return twin;
    }

    /**
     * Turns later stores away from the table and the ring. These may be freed once a safepoint has passed and no thread
     * is {@link StoreCounters#inside}: the safepoint stands in for the fence that {@link #mark} saves.
     */
    void close() {
        open = false;
    }
}
