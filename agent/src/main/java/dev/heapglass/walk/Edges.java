package dev.heapglass.walk;

import org.jspecify.annotations.Nullable;

/** One thread's batch of edges on their way through the marks. Batches let many cache misses be in flight at once. */
final class Edges {
    static final int CAPACITY = 1024;

    /** Verdict: the target was marked before. */
    static final byte SEEN = 0;
    /** Verdict: this edge marked it. */
    static final byte FRESH = 1;
    /** Verdict: this edge marked it, and it was allocated after the walk began. */
    static final byte NEWBORN = 2;

    final int[] from = new int[CAPACITY];
    final int[] labels = new int[CAPACITY];
    /** The targets' ids, if the marks number objects. */
    final int[] to = new int[CAPACITY];

    final byte[] verdicts = new byte[CAPACITY];
    /** Our own copies of the references: the host may change a field between two reads. */
    @Nullable
    Object[] targets = new Object[CAPACITY];
    /** {@link #targets} with its type hidden from the compiler, for {@code Addresses.at}. */
    Object untypedTargets = targets;

    int count;

    @SuppressWarnings("NullAway") // Slots below count are filled.
    Object target(int index) {
        return targets[index];
    }

    void clear() {
        @Nullable Object[] slots = targets;
        for (int i = 0; i < count; i++) {
            slots[i] = null;
        }
        count = 0;
    }

    /** Moves to a new array: a store into a young one skips most of the write barrier and dirties no card. */
    void rejuvenate() {
        targets = targets.clone();
        untypedTargets = targets;
    }
}
