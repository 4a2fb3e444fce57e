package dev.heapglass.cards;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * G1's post-write barrier, after {@code g1_write_barrier_post} and {@code G1BarrierSet::invalidate}. It runs on the
 * storing thread, and neither blocks nor allocates. HotSpot's fence is left out: no refinement of ours reads the slot.
 */
final class Barrier {
    private static final AtomicIntegerFieldUpdater<Tally> INSIDE =
            AtomicIntegerFieldUpdater.newUpdater(Tally.class, "inside");

    private final Heap heap;
    private final CardTable table;
    private final CardRing ring;
    private final long cardCount;
    private volatile boolean open = true;

    Barrier(Heap heap, CardTable table, CardRing ring) {
        this.heap = heap;
        this.table = table;
        this.ring = ring;
        this.cardCount = heap.cardCount();
    }

    /** Filters the store of the address {@code value} (0 for null) at {@code slot}. Returns whether it dirtied a card. */
    boolean store(Tally thread, long slot, long value, int site) {
        if ((slot ^ value) >>> heap.regionShift() == 0) {
            thread.sameRegion++;
        } else if (value == 0) {
            thread.nullValue++;
        } else if (heap.spaceAt(slot).isYoung()) {
            thread.youngCard++;
        } else {
            return mark(thread, heap.cardOf(slot), site);
        }
        return false;
    }

    /** A bulk write to the slots from {@code first} to {@code last} of one array, whatever the values. */
    boolean copy(Tally thread, long first, long last, int site) {
        long card = heap.cardOf(first);
        long end = heap.cardOf(last) + 1;
        if (heap.spaceAt(first).isYoung()) {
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

    private boolean mark(Tally thread, long card, int site) {
        INSIDE.lazySet(thread, 1);
        try {
            if (!open || thread.number == 0 || card < 0 || card >= cardCount) {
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
        Barrier twin = new Barrier(heap, table, ring);
        twin.close();
        return twin;
    }

    /**
     * Turns later stores away from the table and the ring. These may be freed once a safepoint has passed and no thread
     * is {@link Tally#inside}: the safepoint stands in for the fence that {@link #mark} saves.
     */
    void close() {
        open = false;
    }
}
