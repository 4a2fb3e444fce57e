package dev.heapglass.handles;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * The way to one thing in a {@link HandleStore}. It is weak, so whoever has it keeps nothing alive.
 *
 * <p>A GC can stop compiled code only at a call or at the end of a loop's body, and it sees only the variables that are
 * still to be read there. So a hot loop asks for {@link #value} in each turn, and keeps no host object in a variable across
 * a loop or a call. Nearly every GC then finds that the thread holds nothing. Above all it keeps none across an allocation,
 * which is where a full heap stops it. An inner loop of at most {@link #runLength}
 * turns may keep the value, because C2 leaves the stop out of a loop that it can prove to be that short.
 */
public final class Handle<T> extends WeakReference<T> {
    /** The most turns of an inner loop that keeps a value. */
    public static final int RUN = 64;

    /** Clearing by a bulk copy has no loop, and so no point at which a GC finds the array in our hands. */
    private static final @Nullable Object[] NULLS = new Object[4096];

    private final HandleStore store;

    /** Its place in the store; negative if it has none. */
    final int slot;

    Handle(T value, HandleStore store, int slot) {
        super(value);
        this.store = store;
        this.slot = slot;
    }

    /** Throws {@link HeapChanged} if the JVM has taken the store back. Short enough for every compiler to inline. */
    public T value() {
        if (ZgcCycles.RUNNING) {
            store.yieldToZgc();
        }
        T value = get();
        if (value == null) {
            throw HandleStore.LOST;
        }
        return value;
    }

    /** For a handle from {@link HandleStore#weakly}: null once the host has dropped the object. */
    public @Nullable T valueIfAlive() {
        if (ZgcCycles.RUNNING) {
            store.yieldToZgc();
        }
        return get();
    }

    /** How many of {@code left} turns the next run takes, in a form from which C2 can tell that it is short. */
    public static int runLength(int left) {
        return ((Math.min(left, RUN) - 1) & (RUN - 1)) + 1;
    }

    /** Takes the thing out of the store. */
    public void release() {
        store.remove(this);
        clear();
    }

    /** Nulls the slots from {@code from} up to {@code to} of an array of at most 4,096. */
    public static void erase(Handle<@Nullable Object[]> array, int from, int to) {
        System.arraycopy(NULLS, 0, array.value(), from, to - from);
    }

    /** As old garbage, one of our arrays would keep its elements through young collections. Never waits or throws. */
    void eraseOwnArray() {
        if (!ZgcCycles.RUNNING && get() instanceof Object[] array) {
            System.arraycopy(NULLS, 0, array, 0, array.length);
        }
    }
}
