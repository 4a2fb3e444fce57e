package dev.heapglass.stacks;

import org.jspecify.annotations.Nullable;

/**
 * The slots of live threads, by key. Not a ThreadLocal, whose entries would stay in the host's threads after a stop.
 * Finding one's own slot takes no lock and allocates nothing.
 */
final class ThreadSlots {
    private final @Nullable ThreadSlot[] chains = new ThreadSlot[4096];

    /** May miss a slot that another thread is adding or has just added. */
    @Nullable
    ThreadSlot find(long key) {
        ThreadSlot slot = chains[chainOf(key)];
        while (slot != null && slot.key != key) {
            slot = slot.next;
        }
        return slot;
    }

    synchronized ThreadSlot findOrAdd(long key, long nanos) {
        ThreadSlot slot = find(key);
        if (slot == null) {
            slot = new ThreadSlot(key, nanos);
            ThreadSlot last = chains[chainOf(key)];
            while (last != null && last.next != null) {
                last = last.next;
            }
            // At the end, so that a reader who sees the new slot half built still finds every older one.
            if (last == null) {
                chains[chainOf(key)] = slot;
            } else {
                last.next = slot;
            }
        }
        return slot;
    }

    synchronized @Nullable ThreadSlot remove(long key) {
        ThreadSlot previous = null;
        for (ThreadSlot slot = chains[chainOf(key)]; slot != null; previous = slot, slot = slot.next) {
            if (slot.key == key) {
                if (previous == null) {
                    chains[chainOf(key)] = slot.next;
                } else {
                    previous.next = slot.next;
                }
                return slot;
            }
        }
        return null;
    }

    /** Thread ids are consecutive. */
    private int chainOf(long key) {
        return (int) key & (chains.length - 1);
    }
}
