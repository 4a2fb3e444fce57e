package dev.heapglass.walk;

import dev.heapglass.vm.Raw;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The top of one thread's depth-first stack of marked objects that are still to be scanned. The rest is in packets. */
final class MarkStack {
    static final int CAPACITY = 4 * Edges.CAPACITY;

    private final int[] ids;
    private @Nullable Object[] objects = new Object[CAPACITY];
    private int size;

    @SuppressWarnings("unused") // Keeps the compiler from dropping loads that only warm the cache.
    private int touched;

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

    /** Loads the headers of the top {@code count} objects, whose cache misses then overlap. */
    void touchTop(int count) {
        int sum = 0;
        for (int i = size - 1; i >= size - count; i--) {
            sum += Raw.touch(at(i));
        }
        touched = sum;
    }

    int topId() {
        return ids.length == 0 ? 0 : ids[size - 1];
    }

    Object pop() {
        Object object = at(--size);
        objects[size] = null;
        return object;
    }

    /** Gives up the older half. */
    Work.Packet split() {
        int half = size / 2;
        Work.Packet packet =
                new Work.Packet(Arrays.copyOf(objects, half), Arrays.copyOf(ids, Math.min(half, ids.length)));
        size -= half;
        System.arraycopy(objects, half, objects, 0, size);
        Arrays.fill(objects, size, size + half, null);
        if (ids.length != 0) {
            System.arraycopy(ids, half, ids, 0, size);
        }
        return packet;
    }

    /** Only while empty. */
    void load(Work.Packet packet) {
        size = packet.objects().length;
        System.arraycopy(packet.objects(), 0, objects, 0, size);
        System.arraycopy(packet.ids(), 0, ids, 0, packet.ids().length);
        packet.release();
    }

    void clear() {
        Arrays.fill(objects, null);
        size = 0;
    }

    /** As {@link Edges#rejuvenate}. */
    void rejuvenate() {
        @Nullable Object[] old = objects;
        objects = old.clone();
        Arrays.fill(old, null);
    }

    @SuppressWarnings("NullAway") // Slots below size are filled.
    private Object at(int index) {
        return objects[index];
    }
}
