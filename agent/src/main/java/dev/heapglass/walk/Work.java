package dev.heapglass.walk;

import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Marked objects whose edges are still to be followed, in a form that any thread can take on. */
sealed interface Work {
    /** What was reserved for it on the heap. */
    long bytes();

    /** Part of a mark stack. One thread takes all of it. */
    final class Packet implements Work {
        static final int CAPACITY = MarkStack.CAPACITY / 2;

        final Handle<@Nullable Object[]> objects;
        final int[] ids;
        int size;

        Packet(HandleStore store, boolean numbered) {
            objects = store.newArray(CAPACITY);
            ids = new int[numbered ? CAPACITY : 0];
        }

        static long bytes(boolean numbered) {
            return HandleStore.arrayBytes(CAPACITY) + (numbered ? (long) CAPACITY * Integer.BYTES : 0);
        }

        @Override
        public long bytes() {
            return bytes(ids.length != 0);
        }
    }

    /** A long array. Any number of threads take slices from it, so that a stack never holds all its elements at once. */
    final class LongArray implements Work {
        /** Also the length up to which an array is scanned on the spot. */
        static final int SLICE = 256;

        static final int BYTES = 128;

        final Handle<@Nullable Object[]> elements;
        final int length;
        final int id;
        private final AtomicInteger slicesTaken = new AtomicInteger();
        private final AtomicInteger slicesRead = new AtomicInteger();

        LongArray(Handle<@Nullable Object[]> elements, int id) {
            this.elements = elements;
            this.length = elements.value().length;
            this.id = id;
        }

        /** The first index of a slice that is now the caller's; past the end if none is left. */
        long takeSlice() {
            return (long) slicesTaken.getAndIncrement() * SLICE;
        }

        /** Returns true to the thread that has read the last of the slices. */
        boolean sliceRead() {
            return (long) slicesRead.incrementAndGet() * SLICE >= length;
        }

        boolean isExhausted() {
            return (long) slicesTaken.get() * SLICE >= length;
        }

        @Override
        public long bytes() {
            return BYTES;
        }
    }
}
