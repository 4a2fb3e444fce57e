package dev.heapglass.cards;

/** One thread's side of the {@link Barrier}. Only that thread writes it. */
class StoreCounters {
    /** Keeps two threads' counters off one cache line, wherever a GC puts them. */
    long pad1, pad2, pad3, pad4, pad5, pad6, pad7, pad8;

    long sameRegion;
    long nullValue;
    long youngCard;
    long alreadyDirty;
    long dropped;

    /** Names the thread in the ring; 0 for a thread of ours, whose stores dirty nothing. */
    final int number;

    /** The GC count, read before the addresses that the barrier is given. */
    int collections;

    /** Whether the log may name the thread. */
    boolean hasDirtied;

    /** 1 while the thread may touch the barrier's native memory. Written by opaque and release stores. */
    volatile int inside;

    StoreCounters(int number) {
        this.number = number;
    }

    /** The stores that ended on this side of the ring; none for a thread of ours. */
    Totals totals() {
        return number == 0 ? Totals.NONE : new Totals(sameRegion, nullValue, youngCard, alreadyDirty, 0, dropped);
    }
}
