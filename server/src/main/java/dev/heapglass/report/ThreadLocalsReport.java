package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.leaks.ThreadLocals;
import dev.heapglass.leaks.ThreadLocals.Entry;
import dev.heapglass.leaks.ThreadLocals.Group;
import dev.heapglass.leaks.ThreadLocals.Kind;
import dev.heapglass.leaks.ThreadLocals.Totals;
import dev.heapglass.retention.Names;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Thread-locals by value and by thread, largest first. */
public record ThreadLocalsReport(
        Totals total, int valueCount, List<ByValue> values, int threadCount, List<ByThread> threads)
        implements GraphReport {
    /** One thread-local's values of one class. {@code id} is the largest of them, and {@code thread} has it. */
    public record ByValue(String threadLocal, String valueClass, Totals total, long id, String thread) {}

    /** One thread's entries, and the thread-local that retains most there. */
    public record ByThread(String thread, long id, Totals total, String largest) {}

    public static ThreadLocalsReport of(KeptGraph kept, int top) {
        ThreadLocals locals = new ThreadLocals(kept.analysis());
        List<ByValue> values = largest(locals.byKind(), top)
                .map(row -> byValue(kept, row.getKey(), row.getValue()))
                .toList();
        List<ByThread> threads = largest(locals.byThread(), top)
                .map(row -> new ByThread(
                        threadName(kept, row.getKey()),
                        kept.id(row.getKey()),
                        row.getValue().totals(),
                        locals.kindOf(row.getValue().largest()).name()))
                .toList();
        return new ThreadLocalsReport(
                locals.total(),
                locals.byKind().size(),
                values,
                locals.byThread().size(),
                threads);
    }

    private static <K> Stream<Map.Entry<K, Group>> largest(Map<K, Group> tallies, int top) {
        return tallies.entrySet().stream()
                .sorted(Comparator.comparingLong(row -> -row.getValue().totals().bytes()))
                .limit(top);
    }

    private static ByValue byValue(KeptGraph kept, Kind kind, Group group) {
        Entry entry = group.largest();
        return new ByValue(
                kind.name(),
                kind.valueClass(),
                group.totals(),
                kept.id(entry.value()),
                threadName(kept, entry.thread()));
    }

    private static String threadName(KeptGraph kept, int thread) {
        String name = kept.analysis().graph().threadName(thread);
        return name == null ? "(virtual threads)" : name;
    }

    @Override
    public void print(Text text) {
        text.format("Thread-locals: %s, retaining %s", Plural.of(total.entries(), "value"), Units.bytes(total.bytes()));
        if (values.isEmpty()) {
            return;
        }
        printValues(text.blank());
        printThreads(text.blank());
        if (total.stale() + total.reachKey() > 0) {
            text.blank();
        }
        if (total.stale() > 0) {
            text.format(
                    "Stale: %s, %s. The ThreadLocal is gone, and the value stays until its thread happens to tidy its map.",
                    Plural.of(total.stale(), "value"), Units.bytes(total.staleBytes()));
        }
        if (total.reachKey() > 0) {
            text.format(
                    "Reaching their own key: %s. These never go stale; only remove() or the thread's end frees them.",
                    Plural.of(total.reachKey(), "value"));
        }
    }

    private void printValues(Text text) {
        Table table =
                new Table().right("retained").right("values").right("largest").left("thread-local");
        for (ByValue row : values) {
            String name = row.threadLocal.equals(Names.STALE) ? "(stale)" : row.threadLocal;
            table.row(
                    Units.bytes(row.total.bytes()),
                    Units.count(row.total.entries()),
                    row.id == 0 ? null : row.id,
                    name + " -> " + row.valueClass + remark(row.total));
        }
        text.table(table);
        text.more(valueCount - values.size());
    }

    private static String remark(Totals total) {
        if (total.reachKey() == 0) {
            return "";
        }
        return total.heldByValue() > 0 ? "  (holds its own key alive)" : "  (reaches its own key)";
    }

    private void printThreads(Text text) {
        Table table = new Table()
                .right("retained")
                .right("values")
                .right("stale")
                .left("thread")
                .left("most in");
        for (ByThread row : threads) {
            table.row(
                    Units.bytes(row.total.bytes()),
                    Units.count(row.total.entries()),
                    Units.count(row.total.stale()),
                    row.thread,
                    row.largest);
        }
        text.table(table);
        text.more(threadCount - threads.size());
    }
}
