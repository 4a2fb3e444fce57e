package dev.heapglass.refs;

import dev.heapglass.jdk.ReferenceFields;
import java.lang.ref.Reference;

/** Where a reference is in its life, as the comment in {@code Reference.java} defines it. */
public enum State {
    ACTIVE,
    /** A GC has handed it to the Reference Handler thread. The last of that list cannot be told from an inactive one. */
    PENDING,
    ENQUEUED,
    /** Taken from its queue, or cleared and never put on one. */
    INACTIVE;

    /** The state of a reference that is not active. */
    static State ofSpent(Reference<?> reference, Kind kind) {
        boolean hasNext = ReferenceFields.hasNext(reference);
        if (ReferenceFields.isEnqueued(reference)) {
            return ENQUEUED;
        }
        // The GC deactivates a final reference by setting "next", and any other by clearing it.
        boolean pending = kind == Kind.FINAL
                ? hasNext && ReferenceFields.isRegistered(reference)
                : !hasNext && ReferenceFields.isLinked(reference);
        return pending ? PENDING : INACTIVE;
    }
}
