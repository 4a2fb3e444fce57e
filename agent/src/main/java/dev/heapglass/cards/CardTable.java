package dev.heapglass.cards;

import dev.heapglass.base.MemoryBudget;
import dev.heapglass.memory.NativeBlock;

/**
 * The simulated card table: one byte a card, off the heap. A dirty card holds the low bits of the GC count at which it
 * was dirtied, so a real GC cleans the whole table at once, before the model has heard of it. As in HotSpot, no access
 * is atomic: two threads may both enqueue a card.
 */
final class CardTable implements AutoCloseable {
    private static final byte CLEAN = 0;

    private final NativeBlock cards;

    CardTable(MemoryBudget budget, long cardCount) {
        cards = new NativeBlock(budget, cardCount);
    }

    boolean has(long card) {
        return cards.has(card);
    }

    boolean isDirty(int card, int collections) {
        return cards.getByte(card) == stamp(collections);
    }

    void dirty(int card, int collections) {
        cards.putByte(card, stamp(collections));
    }

    /** Leaves a mark that was made after a later GC. */
    void clean(int card, int collections) {
        if (isDirty(card, collections)) {
            cards.putByte(card, CLEAN);
        }
    }

    private static byte stamp(int collections) {
        return (byte) (collections | 0x80);
    }

    @Override
    public void close() {
        cards.close();
    }
}
