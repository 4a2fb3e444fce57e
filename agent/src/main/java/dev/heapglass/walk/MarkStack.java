package dev.heapglass.walk;

import java.util.ArrayDeque;
import java.util.Arrays;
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

    private final int[] ids;
    private @Nullable Object[] objects = new Object[CAPACITY];
    private int size;

    MarkStack(boolean numbered) {
        ids = new int[numbered ? CAPACITY : 0];
    }

    int size() {
        return size;
    }

    void push(Object object, int id) {
        if (ids.length != 0) {
            ids[size] = id;
        }
        objects[size++] = object;
    }

    /** Pushes the targets of the edges that are no exception. */
    void pushFresh(EdgeBatch edges) {
        int base = size;
        copy(edges.targets, edges.to, 0, objects, ids, base, edges.count);
        int top = base + edges.count;
        for (int k = edges.exceptionCount - 1; k >= 0; k--) {
            int exception = edges.exceptions[k];
            int hole = base + (exception >= 0 ? exception : ~exception);
            objects[hole] = objects[--top];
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
        packet.release();
        if (spares.size() < MOST_SPARES) {
            spares.push(packet);
        }
    }

    void pop(ObjectBatch into, int count) {
        size -= count;
        copy(objects, ids, size, into.objects, into.ids, 0, count);
        into.count = count;
    }

    /** Gives up the older half. */
    Work.Packet split() {
        int half = size / 2;
        Work.Packet packet = spares.isEmpty() ? new Work.Packet(ids.length != 0) : spares.pop();
        copy(objects, ids, 0, packet.objects, packet.ids, 0, half);
        packet.size = half;
        size -= half;
        copy(objects, ids, half, objects, ids, 0, size);
        return packet;
    }

    void sweep() {
        Arrays.fill(objects, size, CAPACITY, null);
    }

    void clear() {
        size = 0;
        sweep();
    }

    /** As {@link EdgeBatch#rejuvenate}. */
    void rejuvenate() {
        spares.clear();
        @Nullable Object[] old = objects;
        objects = old.clone();
        Arrays.fill(old, null);
    }

    /** Following a linked list moves one object at a time, and then a call of the copying stub would be half the cost. */
    private void copy(
            @Nullable Object[] from, int[] fromIds, int start, @Nullable Object[] to, int[] toIds, int at, int count) {
        if (count == 1) {
            to[at] = from[start];
        } else {
            System.arraycopy(from, start, to, at, count);
        }
        if (ids.length != 0) {
            System.arraycopy(fromIds, start, toIds, at, count);
        }
    }
}
