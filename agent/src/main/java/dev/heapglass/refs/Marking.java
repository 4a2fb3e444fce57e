package dev.heapglass.refs;

import java.lang.ref.Reference;

/** What reference processing needs from a walk. Called by the thread that leads the walk, while the others rest. */
public interface Marking {
    /** Whether the walk has reached {@code object} so far. */
    boolean isMarked(Object object);

    /** Queues {@code referent} as held by {@code reference}, which is marked. It counts as marked once drained. */
    void keepAlive(Reference<?> reference, Object referent);

    /** Traces everything that is queued, offering each new reference to a discoverer, and returns what that added. */
    Traced drain(Hold hold);

    /** The objects that one drain reached first. */
    record Traced(long objects, long bytes) {}
}
