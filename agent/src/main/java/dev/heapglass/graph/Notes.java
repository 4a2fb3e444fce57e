package dev.heapglass.graph;

import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;

/** A number for each of some objects, in no order, at 12 bytes each off the heap. */
public final class Notes {
    private final NativeInts triples;

    Notes(Columns columns) {
        triples = columns.empty();
    }

    /** Returns the index of the new note. */
    synchronized int add(int object, long value) {
        triples.add(object);
        triples.add((int) value);
        triples.add((int) (value >>> 32));
        return size() - 1;
    }

    public int size() {
        return triples.size() / 3;
    }

    public int object(int index) {
        return triples.get(3 * index);
    }

    public long value(int index) {
        return Integer.toUnsignedLong(triples.get(3 * index + 1)) | (long) triples.get(3 * index + 2) << 32;
    }
}
