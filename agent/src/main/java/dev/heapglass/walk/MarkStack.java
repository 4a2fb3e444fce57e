package dev.heapglass.walk;

import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The top of one thread's depth-first stack of marked objects that are still to be scanned. The rest is in packets.
 * Objects come and go by bulk copy, which pays the write barrier once, and a slot keeps its object until it is swept.
 */
final class MarkStack {
    static final int CAPACITY = 4 * EdgeBatch.CAPACITY;

    private static final int MOST_SPARES = 32;

    /** On a wide tree the stack overflows in every round, and a new packet each time would be 3 bytes of garbage an object. */
    private final Deque<Work.Packet> spares = new ArrayDeque<>();

    private final HandleStore store;
    private final int[] ids;
    private Handle<@Nullable Object[]> objects;
    private int size;

    MarkStack(HandleStore store, boolean numbered) {
        this.store = store;
        this.ids = new int[numbered ? CAPACITY : 0];
        this.objects = store.newArray(CAPACITY);
    }

    int size() {
        return size;
    }

    void push(EdgeBatch edges, int index) {
        copy(edges.targets, edges.to, index, objects, ids, size++, 1);
    }

    /** Pushes the targets of the edges that are no exception. */
    void pushFresh(EdgeBatch edges) {
        int base = size;
        copy(edges.targets, edges.to, 0, objects, ids, base, edges.count);
        int top = base + edges.count;
        for (int k = edges.exceptionCount - 1; k >= 0; k--) {
            int exception = edges.exceptions[k];
            int hole = base + (exception >= 0 ? exception : ~exception);
            @Nullable Object[] slots = objects.value();
            slots[hole] = slots[--top];
            if (ids.length != 0) {
                ids[hole] = ids[top];
            }
        }
        size = top;
    }

    /** Only while empty. */
    void load(Work.Packet packet) {
        size = packet.size;
        copy(packet.objects, packet.ids, 0, objects, ids, 0, size);
        if (spares.size() < MOST_SPARES) {
            Handle.erase(packet.objects, 0, size);
            spares.push(packet);
        } else {
            packet.objects.release();
        }
    }

    void pop(ObjectBatch into, int count) {
        size -= count;
        copy(objects, ids, size, into.objects, into.ids, 0, count);
        into.count = count;
    }

    /** Gives up the older half. */
    Work.Packet split() {
        store.reserve(Work.Packet.bytes(ids.length != 0));
        int half = size / 2;
        Work.Packet packet = spares.isEmpty() ? new Work.Packet(store, ids.length != 0) : spares.pop();
        copy(objects, ids, 0, packet.objects, packet.ids, 0, half);
        packet.size = half;
        size -= half;
        copy(objects, ids, half, objects, ids, 0, size);
        return packet;
    }

    void sweep() {
        Handle.erase(objects, size, CAPACITY);
    }

    /** After a collection: see {@link HandleStore#youngCopyOf}. */
    void moveToYoungArrays() {
        while (!spares.isEmpty()) {
            spares.pop().objects.release();
        }
        objects = store.youngCopyOf(objects);
    }

    /** Following a linked list moves one object at a time, and then a call of the copying stub would be half the cost. */
    private void copy(
            Handle<@Nullable Object[]> from,
            int[] fromIds,
            int start,
            Handle<@Nullable Object[]> to,
            int[] toIds,
            int at,
            int count) {
        if (count == 1) {
            to.value()[at] = from.value()[start];
        } else {
            System.arraycopy(from.value(), start, to.value(), at, count);
        }
        if (ids.length != 0) {
            System.arraycopy(fromIds, start, toIds, at, count);
        }
    }
}
