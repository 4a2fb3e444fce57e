package dev.heapglass.memory;

import java.util.function.IntPredicate;

/** An off-heap hash table from ints to positive ints, at 11 to 22 bytes an entry. A key may have several values. */
public final class HashIndex {
    private final Columns columns;
    private NativeInts slots;
    private int size;

    public HashIndex(Columns columns) {
        this.columns = columns;
        this.slots = columns.zeros(2 * 1024);
    }

    public void add(int key, int value) {
        if (++size > slots.size() / 8 * 3) {
            grow();
        }
        put(key, value);
    }

    /** A value of {@code key}, or 0. */
    public int find(int key) {
        return find(key, value -> true);
    }

    /** A value of {@code key} that {@code matches}, or 0. */
    public int find(int key, IntPredicate matches) {
        for (int at = home(key); ; at = after(at)) {
            int value = slots.get(at + 1);
            if (value == 0 || (slots.get(at) == key && matches.test(value))) {
                return value;
            }
        }
    }

    private void put(int key, int value) {
        int at = home(key);
        while (slots.get(at + 1) != 0) {
            at = after(at);
        }
        slots.set(at, key);
        slots.set(at + 1, value);
    }

    private void grow() {
        NativeInts old = slots;
        slots = columns.zeros(2L * old.size());
        for (int at = 0; at < old.size(); at += 2) {
            if (old.get(at + 1) != 0) {
                put(old.get(at), old.get(at + 1));
            }
        }
        old.close();
    }

    private int home(int key) {
        return (int) ((key * 0x9E3779B97F4A7C15L) >>> 32) & (slots.size() - 2);
    }

    private int after(int at) {
        return at + 2 & slots.size() - 1;
    }
}
