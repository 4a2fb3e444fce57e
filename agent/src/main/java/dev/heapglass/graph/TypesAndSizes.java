package dev.heapglass.graph;

import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;
import dev.heapglass.memory.NativeRuns;
import java.util.function.IntConsumer;

/**
 * Each object's type and size in one int: 17 bits of type, then 14 of size in 8-byte words. An object of 128 KB or more,
 * or of a type past the first 131,071, has the complement of an index into a list instead.
 */
final class TypesAndSizes {
    private static final int SIZE_BITS = 14;
    private static final int TYPE_BITS = 31 - SIZE_BITS;

    private final NativeInts packed;
    /** Notes whose "object" is the type. */
    private final Notes wide;

    TypesAndSizes(Columns columns) {
        packed = columns.empty();
        wide = new Notes(columns);
    }

    void growTo(int size) {
        packed.growTo(size);
    }

    void set(int object, int type, long bytes) {
        long words = bytes >>> 3;
        boolean fits = words >>> SIZE_BITS == 0 && type >>> TYPE_BITS == 0;
        packed.set(object, fits ? type << SIZE_BITS | (int) words : ~wide.add(type, bytes));
    }

    int type(int object) {
        return typeIn(packed.get(object));
    }

    long bytes(int object) {
        return bytesIn(packed.get(object));
    }

    int read(int start, int[] types, long[] bytes) {
        int count = NativeRuns.read(packed, start, types);
        for (int i = 0; i < count; i++) {
            bytes[i] = bytesIn(types[i]);
            types[i] = typeIn(types[i]);
        }
        return count;
    }

    void forEachOf(boolean[] types, IntConsumer object) {
        int[] run = new int[NativeRuns.LENGTH];
        for (int start = 0; start < packed.size(); start += run.length) {
            int count = NativeRuns.read(packed, start, run);
            for (int i = start == 0 ? 1 : 0; i < count; i++) {
                if (types[typeIn(run[i])]) {
                    object.accept(start + i);
                }
            }
        }
    }

    private int typeIn(int both) {
        return both >= 0 ? both >>> SIZE_BITS : wide.object(~both);
    }

    private long bytesIn(int both) {
        return both >= 0 ? (both & (1 << SIZE_BITS) - 1) << 3 : wide.value(~both);
    }
}
