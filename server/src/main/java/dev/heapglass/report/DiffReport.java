package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.retention.Diff;
import dev.heapglass.retention.Diff.Change;
import dev.heapglass.retention.Diff.HolderChange;
import dev.heapglass.retention.Snapshot;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What changed between two snapshots: numbers are differences, but for {@code bytesNow}. */
public record DiffReport(
        SnapshotReport from,
        SnapshotReport to,
        Total total,
        List<HolderChange> holders,
        List<Change> classes,
        List<Change> loaders)
        implements GraphReport {

    /** The difference in the whole heap. */
    public record Total(long instances, long bytes, long directBytes) {}

    public static DiffReport of(Snapshot from, Snapshot to, Predicate<String> className) {
        Diff diff = Diff.between(from, to);
        return new DiffReport(
                SnapshotReport.of(from),
                SnapshotReport.of(to),
                new Total(
                        to.walk().objects() - from.walk().objects(),
                        to.walk().bytes() - from.walk().bytes(),
                        to.directBytes() - from.directBytes()),
                diff.holders(),
                diff.classes().stream()
                        .filter(change -> className.test(change.name()))
                        .toList(),
                diff.loaders());
    }

    /** Keeps the {@code top} greatest changes of each list, up or down. */
    public DiffReport cut(int top) {
        return new DiffReport(
                from,
                to,
                total,
                greatest(holders, change -> change.bytes() + change.directBytes(), top),
                greatest(classes, Change::bytes, top),
                greatest(loaders, Change::bytes, top));
    }

    private static <T> List<T> greatest(List<T> changes, ToLongFunction<T> bytes, int top) {
        return changes.stream()
                .sorted(Comparator.comparingLong(change -> -Math.abs(bytes.applyAsLong(change))))
                .limit(top)
                .sorted(Comparator.comparingLong(change -> -bytes.applyAsLong(change)))
                .toList();
    }

    /** {@code +1.5 MB}, {@code -24 B}. */
    static String signedBytes(long bytes) {
        return (bytes > 0 ? "+" : "") + Units.bytes(bytes);
    }

    private static String signedCount(long count) {
        return (count > 0 ? "+" : "") + Units.count(count);
    }

    @Override
    public void print(Text text) {
        Stream.of(from, to)
                .filter(end -> !end.complete())
                .forEach(end -> text.format(
                        "WARNING: The walk for '%s' was incomplete, so some differences are not real.", end.name()));
        text.format(
                "From '%s' to '%s', %s apart: %s in %s objects%s",
                from.name(),
                to.name(),
                Units.age(Duration.between(from.taken(), to.taken()).abs()),
                signedBytes(total.bytes),
                signedCount(total.instances),
                total.directBytes == 0 ? "" : ", and " + signedBytes(total.directBytes) + " in direct buffers");
        if (!holders.isEmpty()) {
            Table table =
                    new Table().right("change").right("objects").right("now").left("holder");
            for (HolderChange row : holders) {
                table.row(
                        signedBytes(row.bytes() + row.directBytes()),
                        signedCount(row.instances()),
                        Units.bytes(row.bytesNow()),
                        row.name()
                                + (row.directBytes() == 0 ? "" : " (" + signedBytes(row.directBytes()) + " direct)"));
            }
            text.blank().table(table);
        }
        print(text, "class", classes);
        print(text, "loader", loaders);
    }

    private static void print(Text text, String title, List<Change> changes) {
        if (!changes.isEmpty()) {
            Table table =
                    new Table().right("change").right("objects").right("now").left(title);
            for (Change row : changes) {
                table.row(
                        signedBytes(row.bytes()),
                        signedCount(row.instances()),
                        Units.bytes(row.bytesNow()),
                        row.name());
            }
            text.blank().table(table);
        }
    }
}
