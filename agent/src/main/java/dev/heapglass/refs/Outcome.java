package dev.heapglass.refs;

/** What a GC does with a reference. */
public enum Outcome {
    /** It still points to its referent afterwards. */
    KEPT,
    /** It is cleared, and enqueued if it has a queue. */
    CLEARED,
    /** Its referent is kept alive and handed to the finalizer thread. */
    FINALIZED,
    /** Nothing is left for a GC to do with it. */
    INACTIVE
}
