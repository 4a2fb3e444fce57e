package dev.heapglass.walk;

import java.util.function.Predicate;

/** The set of objects that one attempt has reached.  */
interface Marks extends AutoCloseable {
    /** {@code address} or {@code identity}. */
    String name();

    /** A view for one thread. */
    Cursor newCursor();

    /** Throws {@code HeapChanged} if a collector has moved objects unnoticed. Called now and then, and at the end. */
    void verify();

    /** How many marks collections have destroyed. Their objects may be reached, and counted, again. */
    default long forgotten() {
        return 0;
    }

    /** Once no thread uses a cursor any more. */
    @Override
    void close();

    /** Marks batches in two steps, so that only the second, which finds its data in the cache, needs a lock. */
    interface Cursor {
        /** Finds the marks of the targets. May wait for the other threads, so no lock may be held. */
        void locate(EdgeBatch edges);

        /** Marks the located targets and lists the exceptions. Calls must not overlap, whichever cursor they are on. */
        void claim(EdgeBatch edges);

        /** Makes the mark of a target that was allocated during the walk outlast a collection. Otherwise it may be counted again after one. */
        default void keep(EdgeBatch edges, int index) {}

        /** 0 if the first located target is unmarked; otherwise its id, if objects are numbered. */
        int peek(EdgeBatch edges);

        /** A test of whether a first located target had been marked before this call. Not across a repair. */
        Predicate<EdgeBatch> markedSoFar();
    }
}
