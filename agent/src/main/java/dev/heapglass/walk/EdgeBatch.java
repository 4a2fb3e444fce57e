package dev.heapglass.walk;

import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
import org.jspecify.annotations.Nullable;

/** One thread's batch of edges on their way through the marks. Batches let many cache misses be in flight at once. */
final class EdgeBatch {
    static final int CAPACITY = 1024;

    final int[] from = new int[CAPACITY];
    final int[] labels = new int[CAPACITY];

    /** The targets' ids, if the marks number objects. */
    final int[] to = new int[CAPACITY];

    /**
     * The edges that did not simply mark their target, ascending: the index if it was marked before, and the complement of
     * the index if this edge marked it and it was allocated during the walk.
     */
    final int[] exceptions = new int[CAPACITY];

    /** Our own copies of the references: the host may change a field between two reads. */
    Handle<@Nullable Object[]> targets;

    int count;
    int exceptionCount;

    EdgeBatch(HandleStore store) {
        targets = store.newArray(CAPACITY);
    }

    @SuppressWarnings("NullAway") // Slots below count are filled.
    Object target(int index) {
        return targets.value()[index];
    }

    /** The slots keep their targets until they are overwritten or swept. */
    void clear() {
        count = 0;
    }

    void sweep() {
        Handle.erase(targets, count, CAPACITY);
    }
}
