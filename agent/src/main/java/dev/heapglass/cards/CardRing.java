package dev.heapglass.cards;

import dev.heapglass.base.MemoryBudget;
import dev.heapglass.memory.NativeBlock;

/**
 * Carries dirtied cards from every storing thread to the model, in one order. Writers never wait: each claims an entry
 * with one atomic add. 16 bytes an entry, off the heap.
 */
final class CardRing implements AutoCloseable {
    /** The two counters have cache lines of their own. */
    private static final long CLAIMED = 0;

    private static final long CONSUMED = 128;
    private static final long ENTRIES = 256;
    private static final int ENTRY_BYTES = 16;

    /** Drains in a row at which one claimed entry may stay unwritten before its writer is taken for dead. */
    private static final int PATIENCE = 5_000;

    private final NativeBlock memory;
    private final int mask;
    private final int room;
    private int stalls;
    private long abandoned;

    /** Takes one card. */
    interface Reader {
        void read(int thread, int card, int site, int collections);
    }

    /**
     * @param entries a power of two
     * @param writers how many threads may write at once; each can pass {@link #hasRoom} for the same last entry
     */
    CardRing(MemoryBudget budget, int entries, int writers) {
        memory = new NativeBlock(budget, bytes(entries));
        mask = entries - 1;
        room = entries - writers;
    }

    static long bytes(int entries) {
        return ENTRIES + (long) entries * ENTRY_BYTES;
    }

    boolean hasRoom() {
        return backlog() < room;
    }

    long backlog() {
        // In this order the answer is never too low.
        long consumed = memory.getLongAcquire(CONSUMED);
        return memory.getLongAcquire(CLAIMED) - consumed;
    }

    /** Only after {@link #hasRoom}. A thread's number is not 0, so a written entry never looks empty. */
    void write(int thread, int card, int site, int collections) {
        long entry = entry(memory.getAndAddLong(CLAIMED, 1));
        memory.putLongRelease(entry + Long.BYTES, pack(site, collections));
        memory.putLongRelease(entry, pack(thread, card));
    }

    /** Reads up to {@code limit} cards and returns how many. For one thread at a time. */
    int drain(int limit, Reader reader) {
        long first = memory.getLongAcquire(CONSUMED);
        int count = 0;
        for (; count < limit; count++) {
            long entry = entry(first + count);
            long head = memory.getLongAcquire(entry);
            if (head == 0) {
                break;
            }
            long tail = memory.getLongAcquire(entry + Long.BYTES);
            memory.putLongRelease(entry, 0);
            reader.read((int) (head >>> 32), (int) head, (int) (tail >>> 32), (int) tail);
        }
        stalls = count == 0 && backlog() > 0 ? stalls + 1 : 0;
        if (stalls == PATIENCE) {
            stalls = 0;
            abandoned++;
            count++;
        }
        memory.putLongRelease(CONSUMED, first + count);
        return count;
    }

    /** Entries that were claimed and never written, as when {@code Thread.stop} hits a writer. */
    long abandoned() {
        return abandoned;
    }

    private long entry(long position) {
        return ENTRIES + (position & mask) * ENTRY_BYTES;
    }

    private static long pack(int high, int low) {
        return (long) high << 32 | Integer.toUnsignedLong(low);
    }

    @Override
    public void close() {
        memory.close();
    }
}
