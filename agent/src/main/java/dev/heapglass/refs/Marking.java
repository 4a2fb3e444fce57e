package dev.heapglass.refs;

import java.lang.ref.Reference;
import java.util.function.Predicate;

/** What reference processing needs from a walk. Called by the thread that leads the walk, while the others rest. */
public interface Marking {
    /** Whether the walk has reached {@code object} so far. */
    boolean isMarked(Object object);

    /**
     * A test for the objects reached so far, whose answers later drains do not change. Asked only under Shenandoah, which
     * tells strong marks from those made for finalizers.
     */
    Predicate<Object> markedSoFar();

    /** Queues {@code referent} as held by {@code reference}, which is marked. It is not marked until drained. */
    void keepAlive(Reference<?> reference, Object referent);

    /** Traces everything that is queued, offering each new reference to a discoverer, and returns what that added. */
    Traced drain(Reachability hold);

    /** The objects that one drain reached first. */
    record Traced(long objects, long bytes) {
        public static final Traced NOTHING = new Traced(0, 0);

        Traced plus(Traced other) {
            return new Traced(objects + other.objects, bytes + other.bytes);
        }
    }
}
