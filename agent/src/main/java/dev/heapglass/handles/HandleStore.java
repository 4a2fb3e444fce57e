package dev.heapglass.handles;

import dev.heapglass.base.HeapChanged;
import dev.heapglass.jdk.Raw;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Everything by which one attempt at a walk refers to the host's objects. It all hangs on one soft reference, which the
 * JVM clears before it throws an {@link OutOfMemoryError}. So data that the host has dropped cannot be kept from it by a
 * walk: the attempt ends instead. Thread-safe.
 */
public final class HandleStore implements AutoCloseable {
    /** Made in advance, since it is thrown when the heap is full. */
    @SuppressWarnings("StaticAssignmentOfThrowable") // It has no stack trace and never changes.
    static final HeapChanged LOST = new HeapChanged("the host needed the room that the walk held");

    private static final int FIRST_CAPACITY = 64;

    @SuppressWarnings("NullAway") // A cleared reference.
    private static final SoftReference<@Nullable Object[]> NOTHING = new SoftReference<>(null);

    private final LongConsumer reserveHeap;
    private final ZgcCycles cycles;

    /** By slot. It lists our own arrays, which are erased at the end. */
    private final List<@Nullable Handle<?>> ownArrays = new ArrayList<>();

    private final BitSet taken = new BitSet();
    private int firstFree;
    private volatile SoftReference<@Nullable Object[]> contents = new SoftReference<>(new Object[FIRST_CAPACITY]);
    private volatile @Nullable Object firmlyHeld;

    /** @param reserveHeap is told of heap that is about to be allocated, and throws if the host cannot spare it */
    public HandleStore(LongConsumer reserveHeap, ZgcCycles cycles) {
        this.reserveHeap = reserveHeap;
        this.cycles = cycles;
    }

    public static long arrayBytes(int length) {
        return Raw.ELEMENTS_OFFSET + (long) length * Raw.REFERENCE_BYTES + 64;
    }

    /** Takes heap for something that the walk cannot do without, or throws. */
    public void reserve(long bytes) {
        reserveHeap.accept(bytes);
    }

    /** An array of at most 4,096 references. The caller has reserved its {@link #arrayBytes}. */
    public Handle<@Nullable Object[]> newArray(int length) {
        @Nullable Object[] array = new Object[length];
        return add(() -> array, true);
    }

    /** Replaces an array with a copy. A store into a young array skips most of the write barrier and dirties no card. */
    public Handle<@Nullable Object[]> youngCopyOf(Handle<@Nullable Object[]> array) {
        int length = array.value().length;
        Handle<@Nullable Object[]> copy = newArray(length);
        System.arraycopy(array.value(), 0, copy.value(), 0, length);
        array.release();
        return copy;
    }

    /**
     * Keeps a host's object, or a table of them. That is asked for only after the last allocation, because it may be
     * just that allocation which finds the heap full.
     */
    public <T> Handle<T> hold(Supplier<T> source) {
        return add(source, false);
    }

    /** A handle that does not keep its object at all. Java allocates it before it evaluates the arguments. */
    public <T> Handle<T> weakly(Supplier<T> source) {
        return new Handle<>(source.get(), this, -1);
    }

    /** Call this often: a collector may also clear a soft reference that has not been used since the last GC. */
    public void touch() {
        cycles.check(firmlyHeld == null);
        contents();
    }

    /** While the store is held firmly, the JVM cannot take it back. */
    public void holdFirmly(boolean firmly) {
        if (firmly != (firmlyHeld != null)) {
            firmlyHeld = firmly ? contents() : null;
        }
    }

    void yieldToZgc() {
        cycles.checkQuickly(firmlyHeld == null);
    }

    @SuppressWarnings("AssignmentExpression") // An argument is evaluated after the allocation.
    private synchronized <T> Handle<T> add(Supplier<T> source, boolean ownArray) {
        int slot = taken.nextClearBit(firstFree);
        if (slot == ownArrays.size()) {
            ownArrays.add(null);
        }
        if (slot == contents().length) {
            @Nullable Object[] larger = new Object[2 * slot];
            SoftReference<@Nullable Object[]> reference = new SoftReference<>(larger);
            System.arraycopy(contents(), 0, larger, 0, slot);
            contents = reference;
            firmlyHeld = firmlyHeld == null ? null : larger;
        }
        T value;
        Handle<T> handle = new Handle<>(value = source.get(), this, slot);
        contents()[slot] = value;
        taken.set(slot);
        firstFree = slot + 1;
        ownArrays.set(slot, ownArray ? handle : null);
        return handle;
    }

    /** Never waits or throws, also after {@link #close} or a second time. */
    synchronized void remove(Handle<?> handle) {
        int slot = handle.slot;
        if (slot < 0 || handle.refersTo(null) || cycles.isNew()) {
            return;
        }
        if (ownArrays.set(slot, null) != null) {
            handle.eraseOwnArray();
        }
        @Nullable Object[] all = contents.get();
        if (all != null) {
            all[slot] = null;
        }
        taken.clear(slot);
        firstFree = Math.min(firstFree, slot);
    }

    private @Nullable Object[] contents() {
        cycles.checkQuickly(firmlyHeld == null);
        @Nullable Object[] all = contents.get();
        if (all == null) {
            throw LOST;
        }
        return all;
    }

    /**
     * Gives everything up, with no lock and no call into the JVM: while full collections run back to back, each such call
     * waits for one of them.
     */
    public void letGo() {
        contents = NOTHING;
        firmlyHeld = null;
    }

    @Override
    public synchronized void close() {
        letGo();
        for (Handle<?> handle : ownArrays) {
            if (handle != null) {
                handle.eraseOwnArray();
                handle.clear();
            }
        }
    }
}
