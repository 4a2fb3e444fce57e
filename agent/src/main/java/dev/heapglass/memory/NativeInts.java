package dev.heapglass.memory;

import dev.heapglass.base.MemoryBudget;
import dev.heapglass.base.Refusal;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Objects;
import jdk.internal.misc.Unsafe;

/**
 * A growable column of ints outside the heap, zero at first: 4 bytes an element, and it never moves. One thread at a time
 * grows it, while any may use the elements that it knows to exist. Indexes are checked, also after {@link #close}; but
 * closing it while another thread uses it would crash the host.
 */
public final class NativeInts implements AutoCloseable {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    /** Memory is zeroed, and charged to the budget, this many elements at a time. */
    private static final int STEP = 1 << 14;
    /** glibc maps a block of 32 MB on its own: untouched pages cost nothing, and freeing it returns all to the system. */
    private static final int LARGE_CHUNK_SHIFT = 23;

    private static final int SMALL_CHUNK_SHIFT = 16;

    private final MemoryBudget budget;
    private final int chunkShift;
    private long[] chunks = new long[0];
    private long zeroed;
    private int size;

    /** An empty column that will reach about {@code expectedSize}; the guess only picks the size of its chunks. */
    public NativeInts(MemoryBudget budget, long expectedSize) {
        this.budget = budget;
        this.chunkShift = expectedSize >= 1 << 21 ? LARGE_CHUNK_SHIFT : SMALL_CHUNK_SHIFT;
    }

    /** A column of {@code size} zeros. */
    public static NativeInts zeros(MemoryBudget budget, int size) {
        NativeInts column = new NativeInts(budget, size);
        try {
            column.growTo(size);
        } catch (Refusal refusal) {
            column.close();
            throw refusal;
        }
        return column;
    }

    public int size() {
        return size;
    }

    public int get(int index) {
        return UNSAFE.getInt(addressOf(index));
    }

    public void set(int index, int value) {
        UNSAFE.putInt(addressOf(index), value);
    }

    public void add(int value) {
        growTo(size + 1);
        set(size - 1, value);
    }

    /** Where an element is. An aligned run of up to 65,536 elements is contiguous. */
    public long addressOf(int index) {
        Objects.checkIndex(index, size);
        return chunks[index >>> chunkShift] + (long) (index & ((1 << chunkShift) - 1)) * Integer.BYTES;
    }

    /**
     * Appends zeros until there are at least {@code newSize} elements.
     *
     * @throws Refusal if the budget or the system has no memory for them
     */
    public void growTo(int newSize) {
        if (newSize < 0) {
            throw new Refusal(Refusal.Kind.NO_MEMORY, "a table would pass its limit of 2 billion entries");
        }
        while (zeroed < newSize) {
            zeroStep();
        }
        size = Math.max(size, newSize);
    }

    /** Zeroes an aligned run of up to 65,536 elements. */
    public void clear(int from, int count) {
        Objects.checkFromIndexSize(from, count, size);
        UNSAFE.setMemory(addressOf(from), (long) count * Integer.BYTES, (byte) 0);
    }

    private void zeroStep() {
        int chunk = (int) (zeroed >>> chunkShift);
        if (chunk == chunks.length) {
            addChunk();
        }
        long bytes = (long) STEP * Integer.BYTES;
        budget.takeNative(bytes);
        UNSAFE.setMemory(chunks[chunk] + (zeroed & ((1 << chunkShift) - 1)) * Integer.BYTES, bytes, (byte) 0);
        zeroed += STEP;
    }

    private void addChunk() {
        long[] more = Arrays.copyOf(chunks, chunks.length + 1);
        try {
            more[chunks.length] = UNSAFE.allocateMemory((long) Integer.BYTES << chunkShift);
        } catch (OutOfMemoryError e) {
            throw new Refusal(Refusal.Kind.NO_MEMORY, "the system has no memory left outside the heap");
        }
        VarHandle.storeStoreFence();
        chunks = more;
    }

    @Override
    public void close() {
        long[] freed = chunks;
        size = 0;
        chunks = new long[0];
        for (long chunk : freed) {
            UNSAFE.freeMemory(chunk);
        }
        budget.giveNative(zeroed * Integer.BYTES);
        zeroed = 0;
    }
}
