package dev.heapglass.memory;

import dev.heapglass.base.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** Off-heap columns that are freed together. */
public final class Columns implements AutoCloseable {
    private final MemoryBudget budget;
    private final long objects;
    private final List<NativeInts> columns = new ArrayList<>();

    /** For a large number of {@code objects}, even a short column gets memory that goes back to the system. */
    public Columns(MemoryBudget budget, long objects) {
        this.budget = budget;
        this.objects = objects;
    }

    public MemoryBudget budget() {
        return budget;
    }

    /** Another set under the same budget, to be freed on its own. */
    public Columns sibling() {
        return new Columns(budget, objects);
    }

    public synchronized NativeInts empty() {
        NativeInts column = new NativeInts(budget, objects);
        columns.add(column);
        return column;
    }

    public NativeInts zeros(long size) {
        budget.requireNative(size * Integer.BYTES);
        NativeInts column = empty();
        column.growTo(size > Integer.MAX_VALUE ? -1 : (int) size);
        return column;
    }

    /** Makes a column as good as new. That is much cheaper than first touching the pages of another. */
    public static void clear(NativeInts column) {
        int run = 1 << 16;
        for (long from = 0; from < column.size(); from += run) {
            column.clear((int) from, (int) Math.min(run, column.size() - from));
        }
    }

    /** Scans for the indexes, from {@code from} on, at which {@code column} has {@code value}. */
    public static void forEachEqual(NativeInts column, int from, int value, IntConsumer index) {
        int[] run = new int[NativeRuns.LENGTH];
        for (long start = NativeRuns.startOf(from); start < column.size(); start += run.length) {
            int count = NativeRuns.read(column, (int) start, run);
            for (int i = (int) Math.max(0, from - start); i < count; i++) {
                if (run[i] == value) {
                    index.accept((int) start + i);
                }
            }
        }
    }

    @Override
    public synchronized void close() {
        columns.forEach(NativeInts::close);
        columns.clear();
    }
}
