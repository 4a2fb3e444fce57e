package dev.heapglass.base;

import java.util.OptionalLong;
import java.util.function.LongSupplier;

/**
 * The memory that the agent may take for all that it holds and does at once: the running job, the kept graph and a
 * recording. On the heap and off it, that is at most half of what the host can spare, and {@code maxMemory} caps the sum.
 * Thread-safe.
 */
public final class MemoryBudget {
    /** Reading the heap's room takes microseconds, so one reading grants up to this much beyond what was asked for. */
    private static final long HEAP_STEP_BYTES = 128 << 10;

    private final long capBytes;
    private final LongSupplier spareOnHeap;
    private final LongSupplier spareOffHeap;
    private long nativeLimitBytes;
    private long heapBytes;
    private long grantedHeapBytes;
    private long nativeBytes;
    private long nativeBytesAtStart;
    private long peakHeapBytes;
    private long peakNativeBytes;

    /** The suppliers say what the host has left, so without what we have taken. */
    public MemoryBudget(OptionalLong maxMemoryBytes, LongSupplier spareOnHeap, LongSupplier spareOffHeap) {
        this.capBytes = maxMemoryBytes.orElse(Long.MAX_VALUE);
        this.spareOnHeap = spareOnHeap;
        this.spareOffHeap = spareOffHeap;
        measureRoom();
    }

    /** Looks again at the room outside the heap. That reads several files, so it is done once for each piece of work. */
    public void measureRoom() {
        long spare = spareOffHeap.getAsLong();
        synchronized (this) {
            nativeLimitBytes = Math.max(0, spare + nativeBytes) / 2;
        }
    }

    /** Only one job runs at a time. The peaks are its own from here on. */
    public synchronized MemoryBudget forNextJob() {
        measureRoom();
        giveAllHeap();
        nativeBytesAtStart = nativeBytes;
        peakHeapBytes = 0;
        peakNativeBytes = nativeBytes;
        return this;
    }

    /** How much more may be taken off the heap. */
    public synchronized long nativeBytesLeft() {
        return Math.min(nativeLimitBytes - nativeBytes, capBytes - heapBytes - nativeBytes);
    }

    /** Whether {@code maxMemory}, and not the host, is what limits the memory off the heap. */
    public synchronized boolean isCapped() {
        return capBytes - heapBytes <= nativeLimitBytes;
    }

    /** How much more may be taken on the heap. It follows the host's use, and is negative when the host needs some back. */
    public synchronized long heapBytesLeft() {
        return Math.min(heapLimitBytes(), capBytes - nativeBytes) - heapBytes;
    }

    private long heapLimitBytes() {
        return Math.max(0, spareOnHeap.getAsLong() + heapBytes) / 2;
    }

    /** Charges {@code bytes}, or throws a {@link Refusal} if they do not fit. */
    public synchronized void takeNative(long bytes) {
        requireNative(bytes);
        nativeBytes += bytes;
        peakNativeBytes = Math.max(peakNativeBytes, nativeBytes);
    }

    /** Refuses, naming the amount and the limit in the way, unless {@code bytes} more would fit off the heap. */
    public synchronized void requireNative(long bytes) {
        if (bytes > nativeBytesLeft()) {
            throw refusal(bytes, nativeBytes, nativeLimitBytes, "outside the heap");
        }
    }

    public synchronized void giveNative(long bytes) {
        nativeBytes -= bytes;
    }

    /** Charges {@code bytes} to the running job, or throws a {@link Refusal} if they do not fit. */
    public synchronized void takeHeap(long bytes) {
        if (!tryTakeHeap(bytes)) {
            throw refusal(bytes, heapBytes, heapLimitBytes(), "in the heap");
        }
    }

    public synchronized boolean tryTakeHeap(long bytes) {
        if (heapBytes + bytes > grantedHeapBytes) {
            grantedHeapBytes = Math.min(heapLimitBytes(), heapBytes + bytes + HEAP_STEP_BYTES);
        }
        if (heapBytes + bytes > grantedHeapBytes || !capAllows(bytes)) {
            return false;
        }
        heapBytes += bytes;
        peakHeapBytes = Math.max(peakHeapBytes, heapBytes);
        return true;
    }

    /** Whether {@code maxMemory} leaves room for {@code bytes} more. If not, no waiting will help. */
    public synchronized boolean capAllows(long bytes) {
        return bytes <= capBytes - heapBytes - nativeBytes;
    }

    public synchronized void giveHeap(long bytes) {
        heapBytes -= bytes;
    }

    /** Everything that was taken on the heap is garbage now. */
    public synchronized void giveAllHeap() {
        heapBytes = 0;
        grantedHeapBytes = 0;
    }

    public synchronized long peakHeapBytes() {
        return peakHeapBytes;
    }

    public synchronized long peakNativeBytes() {
        return peakNativeBytes - nativeBytesAtStart;
    }

    private Refusal refusal(long wanted, long takenThere, long limitThere, String where) {
        return new Refusal(
                Refusal.Kind.NO_MEMORY,
                capAllows(wanted)
                        ? "this needs at least " + Units.bytes(takenThere + wanted) + " " + where
                                + ", and the host can spare " + Units.bytes(limitThere) + " there"
                        : "this needs at least " + Units.bytes(heapBytes + nativeBytes + wanted) + ", and maxMemory is "
                                + Units.bytes(capBytes) + "; raise maxMemory");
    }
}
