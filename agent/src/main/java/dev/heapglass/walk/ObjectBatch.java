package dev.heapglass.walk;

import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
import dev.heapglass.jdk.Raw;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The objects that one thread scans in a round. Its loops that only load are kept apart and short, so that the processor
 * sees as many cache misses ahead as it can.
 */
final class ObjectBatch {
    static final int CAPACITY = 256;

    final int[] ids = new int[CAPACITY];
    final int[] classHints = new int[CAPACITY];
    /** The indexes of the objects that hold something, and for each an offset inside it that is worth loading, and its counter. */
    final int[] holders = new int[CAPACITY];

    final int[] bodyOffsets = new int[CAPACITY];
    final int[] counterIndexes = new int[CAPACITY];

    Handle<@Nullable Object[]> objects;

    int count;

    private int chosen;

    @SuppressWarnings("UnnecessaryLambda") // A method reference would be allocated at each use.
    private final Supplier<Object> chosenObject = () -> object(chosen);

    @SuppressWarnings("unused") // Keeps the compiler from dropping loads that only warm the cache.
    private int touched;

    ObjectBatch(HandleStore store) {
        objects = store.newArray(CAPACITY);
    }

    @SuppressWarnings("NullAway") // Slots below count are filled.
    Object object(int index) {
        return objects.value()[index];
    }

    /** For code that may allocate or wait before it needs the object. Valid until the next call. */
    Supplier<Object> slot(int index) {
        chosen = index;
        return chosenObject;
    }

    void readClassHints() {
        int[] hints = classHints;
        for (int start = 0, n = count; start < n; start += Handle.RUN) {
            @Nullable Object[] batch = objects.value();
            for (int i = 0, run = Handle.runLength(n - start); i < run; i++) {
                hints[start + i] = Raw.classHint(Objects.requireNonNull(batch[start + i]));
            }
        }
    }

    /** An object often ends in the cache line after its header's. */
    void loadBodies(int holderCount) {
        int[] indexes = holders;
        int[] offsets = bodyOffsets;
        int sum = 0;
        for (int start = 0; start < holderCount; start += Handle.RUN) {
            @Nullable Object[] batch = objects.value();
            for (int i = 0, run = Handle.runLength(holderCount - start); i < run; i++) {
                sum += Raw.getByte(Objects.requireNonNull(batch[indexes[start + i]]), offsets[start + i]);
            }
        }
        touched = sum;
    }

    /** Between rounds. */
    void sweep() {
        Handle.erase(objects, 0, CAPACITY);
    }
}
