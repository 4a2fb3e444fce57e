package dev.heapglass.walk;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Marked objects whose edges are still to be followed, in a form that any thread can take on. */
sealed interface Work {
    /** What it takes on the heap. */
    long bytes();

    /** Part of a mark stack. One thread takes all of it. */
    final class Packet implements Work {
        static final int CAPACITY = MarkStack.CAPACITY / 2;

        final @Nullable Object[] objects = new Object[CAPACITY];
        final int[] ids;
        int size;

        Packet(boolean numbered) {
            ids = new int[numbered ? CAPACITY : 0];
        }

        void release() {
            Arrays.fill(objects, 0, size, null);
            size = 0;
        }

        @Override
        public long bytes() {
            return HeapRoom.referenceArrayBytes(CAPACITY) + (long) ids.length * Integer.BYTES + 64;
        }
    }

    /** A long array. Any number of threads take slices from it, so that a stack never holds all its elements at once. */
    final class LongArray implements Work {
        /** Also the length up to which an array is scanned on the spot. */
        static final int SLICE = 256;

        final @Nullable Object[] elements;
        final int id;
        private final AtomicInteger slicesTaken = new AtomicInteger();

        LongArray(@Nullable Object[] elements, int id) {
            this.elements = elements;
            this.id = id;
        }

        /** The first index of a slice that is now the caller's; past the end if none is left. */
        long takeSlice() {
            return (long) slicesTaken.getAndIncrement() * SLICE;
        }

        boolean isExhausted() {
            return (long) slicesTaken.get() * SLICE >= elements.length;
        }

        @Override
        public long bytes() {
            return 48;
        }
    }
}
