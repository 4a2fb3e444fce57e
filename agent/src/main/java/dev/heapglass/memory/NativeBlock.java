package dev.heapglass.memory;

import dev.heapglass.base.MemoryBudget;
import java.util.Objects;
import jdk.internal.misc.Unsafe;

/**
 * Zeroed bytes off the heap that threads share without a lock. Offsets are checked; that nobody uses a block after
 * {@link #close} is for its owner to ensure.
 */
public final class NativeBlock implements AutoCloseable {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final long address;
    private final long bytes;
    private final MemoryBudget budget;

    /** @throws Refusal if the budget cannot spare it */
    public NativeBlock(MemoryBudget budget, long bytes) {
        budget.takeNative(bytes);
        this.address = UNSAFE.allocateMemory(bytes);
        this.bytes = bytes;
        this.budget = budget;
        // In steps, because a safepoint waits for one call to end.
        for (long done = 0; done < bytes; done += 1 << 20) {
            UNSAFE.setMemory(address + done, Math.min(1 << 20, bytes - done), (byte) 0);
        }
    }

    public boolean has(long offset) {
        return offset >= 0 && offset < bytes;
    }

    public byte getByte(long offset) {
        return UNSAFE.getByte(at(offset, Byte.BYTES));
    }

    public void putByte(long offset, byte value) {
        UNSAFE.putByte(at(offset, Byte.BYTES), value);
    }

    public long getLongAcquire(long offset) {
        return UNSAFE.getLongAcquire(null, at(offset, Long.BYTES));
    }

    public void putLongRelease(long offset, long value) {
        UNSAFE.putLongRelease(null, at(offset, Long.BYTES), value);
    }

    public long getAndAddLong(long offset, long delta) {
        return UNSAFE.getAndAddLong(null, at(offset, Long.BYTES), delta);
    }

    private long at(long offset, int width) {
        return address + Objects.checkIndex(offset, bytes - width + 1);
    }

    @Override
    public void close() {
        UNSAFE.freeMemory(address);
        budget.giveNative(bytes);
    }
}
