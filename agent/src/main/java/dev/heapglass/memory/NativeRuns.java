package dev.heapglass.memory;

import dev.heapglass.base.Progress;
import dev.heapglass.jdk.Raw;
import java.util.Objects;
import jdk.internal.misc.Unsafe;

/** Copies runs out of a column. A loop over an array is several times quicker than one that asks for each element. */
public final class NativeRuns {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    /** The length of a run, and what its start is a multiple of. Such a run never straddles two chunks. */
    public static final int LENGTH = 2048;

    private static final long ARRAY_BASE = Raw.arrayBaseOffset(int[].class);

    private NativeRuns() {}

    /** The start of the run that has {@code index}. */
    public static int startOf(int index) {
        return index & -LENGTH;
    }

    /** Copies the run at {@code start}, and returns its length, which is less at the end of the column. */
    public static int read(NativeInts column, int start, int[] run) {
        if (start != startOf(start)) {
            throw new IllegalArgumentException("no run starts at " + start);
        }
        Progress.checkThisThread();
        int count = Math.min(LENGTH, column.size() - start);
        Objects.checkFromIndexSize(0, count, run.length);
        UNSAFE.copyMemory(null, column.addressOf(start), run, ARRAY_BASE, (long) count * Integer.BYTES);
        return count;
    }
}
