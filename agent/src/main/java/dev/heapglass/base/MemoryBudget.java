package dev.heapglass.base;

import java.util.OptionalLong;

/**
 * The memory that one job may take, and what it has taken. On the heap and off it, a job gets at most half of what the
 * host can spare, and {@code maxMemory} caps the sum. Thread-safe.
 */
public final class MemoryBudget {
    /** Always granted on the heap: no more than one request to the host would take. */
    private static final long HEAP_FLOOR_BYTES = 512 * 1024;

    private final long capBytes;
    private final long nativeSpareBytes;
    private long heapBytes;
    private long nativeBytes;
    private long peakHeapBytes;
    private long peakNativeBytes;

    public MemoryBudget(OptionalLong maxMemoryBytes) {
        capBytes = maxMemoryBytes.orElse(Long.MAX_VALUE);
        nativeSpareBytes = Math.max(0, SpareMemory.offHeap() / 2);
    }

    /** How much more may be taken off the heap. */
    public synchronized long nativeBytesLeft() {
        return Math.min(nativeSpareBytes - nativeBytes, capBytes - heapBytes - nativeBytes);
    }

    /**
     * How much more may be taken on the heap. It follows the host's use, and is negative when the host needs back what
     * was taken. A twentieth of the heap is never counted as spare, because a collector cannot fill it all.
     */
    public synchronized long heapBytesLeft() {
        long spare = HeapUse.freeBytes() + heapBytes - HeapUse.maxBytes() / 20;
        return Math.min(Math.max(HEAP_FLOOR_BYTES, spare / 2), capBytes - nativeBytes) - heapBytes;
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
            throw refusal(bytes, nativeBytes, nativeSpareBytes, "outside the heap");
        }
    }

    public synchronized void giveNative(long bytes) {
        nativeBytes -= bytes;
    }

    /** Charges {@code bytes}, or throws a {@link Refusal} if they do not fit. */
    public synchronized void takeHeap(long bytes) {
        if (!tryTakeHeap(bytes)) {
            throw refusal(bytes, heapBytes, heapBytes + heapBytesLeft(), "in the heap");
        }
    }

    public synchronized boolean tryTakeHeap(long bytes) {
        if (bytes > heapBytesLeft()) {
            return false;
        }
        heapBytes += bytes;
        peakHeapBytes = Math.max(peakHeapBytes, heapBytes);
        return true;
    }

    public synchronized void giveHeap(long bytes) {
        heapBytes -= bytes;
    }

    /** Everything that was taken on the heap is garbage now. */
    public synchronized void giveAllHeap() {
        heapBytes = 0;
    }

    public synchronized long peakHeapBytes() {
        return peakHeapBytes;
    }

    public synchronized long peakNativeBytes() {
        return peakNativeBytes;
    }

    private Refusal refusal(long wanted, long takenThere, long spareThere, String where) {
        long total = heapBytes + nativeBytes + wanted;
        return new Refusal(
                Refusal.Kind.NO_MEMORY,
                total > capBytes
                        ? "this needs at least " + Units.bytes(total) + ", and maxMemory is " + Units.bytes(capBytes)
                                + "; raise maxMemory"
                        : "this needs at least " + Units.bytes(takenThere + wanted) + " " + where
                                + ", and the host can spare " + Units.bytes(spareThere) + " there");
    }
}
