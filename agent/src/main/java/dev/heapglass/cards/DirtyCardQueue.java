package dev.heapglass.cards;

import org.jspecify.annotations.Nullable;

/** One thread's queue, after JDK 7's {@code PtrQueue} and {@code DirtyCardQueue}. It starts without a buffer. */
final class DirtyCardQueue {
    private final DirtyCardQueueSet set;
    private @Nullable CardBuffer buffer;

    DirtyCardQueue(DirtyCardQueueSet set) {
        this.set = set;
    }

    /** A full buffer is handed over by the enqueue after the one that filled it. */
    void enqueue(int thread, int card) {
        if (buffer == null || (buffer.isFull() && !set.processOrEnqueue(thread, buffer))) {
            buffer = set.allocate();
        }
        buffer.add(card);
    }

    /** At thread exit: a partly filled buffer joins the completed list, and an empty one is freed. */
    void flush(int thread) {
        if (buffer != null) {
            set.flush(thread, buffer);
            buffer = null;
        }
    }

    /** At a pause: empties the buffer, which the thread keeps. Returns the number of cards. */
    int consume(CardClosure closure) {
        return buffer == null ? 0 : buffer.consume(closure);
    }

    int size() {
        return buffer == null ? 0 : buffer.size();
    }
}
