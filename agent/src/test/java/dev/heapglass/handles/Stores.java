package dev.heapglass.handles;

import dev.heapglass.base.Progress;
import java.util.function.LongConsumer;

/** Stores for tests that are not about them. */
public final class Stores {
    private Stores() {}

    public static HandleStore reservingThrough(LongConsumer reserveHeap) {
        return new HandleStore(reserveHeap, new ZgcCycles(null, true, new Progress()));
    }
}
