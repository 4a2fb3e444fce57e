package dev.heapglass.cards;

import dev.heapglass.hotspot.AddressProbe;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** A platform thread that stores references. As in HotSpot, a virtual thread uses its carrier's. About 350 bytes. */
final class Mutator extends StoreCounters {
    /** The thread and the recording, for one comparison to check both. */
    final long key;

    /** A copy, as it was at the thread's first store. */
    final String name;

    private final WeakReference<Thread> thread;

    AddressProbe probe = new AddressProbe();
    boolean resolving;

    /** The next in its bucket of {@link Mutators}. */
    volatile @Nullable Mutator next;

    Mutator(Thread thread, long key, int number, int collections) {
        super(number);
        this.key = key;
        this.name = String.valueOf(String.valueOf(thread.getName()).toCharArray());
        this.thread = new WeakReference<>(thread);
        this.collections = collections;
    }

    boolean hasExited() {
        Thread alive = thread.get();
        return alive == null || !alive.isAlive();
    }
}
