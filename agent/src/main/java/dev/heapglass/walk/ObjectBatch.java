package dev.heapglass.walk;

import dev.heapglass.jdk.Raw;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The objects that one thread scans in a round. Its loops that only load are kept apart and short, so that the processor
 * sees as many cache misses ahead as it can.
 */
final class ObjectBatch {
    static final int CAPACITY = 256;

    final int[] ids = new int[CAPACITY];
    final int[] classHints = new int[CAPACITY];
    /** The indexes of the objects that hold something, and for each an offset inside it that is worth loading. */
    final int[] holders = new int[CAPACITY];

    final int[] bodyOffsets = new int[CAPACITY];

    @Nullable
    Object[] objects = new Object[CAPACITY];

    int count;

    @SuppressWarnings("unused") // Keeps the compiler from dropping loads that only warm the cache.
    private int touched;

    @SuppressWarnings("NullAway") // Slots below count are filled.
    Object object(int index) {
        return objects[index];
    }

    void readClassHints() {
        @Nullable Object[] batch = objects;
        int[] hints = classHints;
        for (int i = 0, n = count; i < n; i++) {
            hints[i] = Raw.classHint(Objects.requireNonNull(batch[i]));
        }
    }

    /** An object often ends in the cache line after its header's. */
    void loadBodies(int holderCount) {
        @Nullable Object[] batch = objects;
        int[] indexes = holders;
        int[] offsets = bodyOffsets;
        int sum = 0;
        for (int i = 0; i < holderCount; i++) {
            sum += Raw.getByte(Objects.requireNonNull(batch[indexes[i]]), offsets[i]);
        }
        touched = sum;
    }

    /** Between rounds. */
    void sweep() {
        Arrays.fill(objects, null);
    }

    /** Between rounds, as {@link EdgeBatch#rejuvenate}. */
    void rejuvenate() {
        objects = new Object[CAPACITY];
    }
}
