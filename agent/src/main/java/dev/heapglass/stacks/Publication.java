package dev.heapglass.stacks;

import dev.heapglass.jdk.Locals;
import dev.heapglass.jdk.Raw;
import java.lang.ref.WeakReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one thread's frames held at one moment. Immutable, and holds it weakly. */
final class Publication {
    /** A weak reference has a header and four fields, and takes a place in the array. */
    static final int BYTES_PER_OBJECT = 16 + 5 * Raw.REFERENCE_BYTES;

    private static final int FIXED_BYTES = 64;

    final long threadId;
    final long nanos;
    private final Local[] locals;

    /** A class of our own, so that reports can tell these from the host's weak references. */
    private static final class Local extends WeakReference<Object> {
        Local(Object held) {
            super(held);
        }
    }

    Publication(long threadId, long nanos, Locals held, @Nullable Publication previous) {
        this.threadId = threadId;
        this.nanos = nanos;
        locals = new Local[held.size()];
        // Bottom first: those frames seldom change, so their references are used again and the GC gets no new ones.
        for (int i = 0; i < locals.length; i++) {
            Object object = held.get(locals.length - 1 - i);
            locals[i] = previous != null && i < previous.locals.length && previous.locals[i].refersTo(object)
                    ? previous.locals[i]
                    : new Local(object);
        }
    }

    static long bytesFor(int objects) {
        return FIXED_BYTES + (long) objects * BYTES_PER_OBJECT;
    }

    long bytes() {
        return bytesFor(locals.length);
    }

    /** Hands over those objects that have not been collected. */
    void forEach(Consumer<Object> action) {
        for (Local local : locals) {
            Object object = local.get();
            if (object != null) {
                action.accept(object);
            }
        }
    }
}
