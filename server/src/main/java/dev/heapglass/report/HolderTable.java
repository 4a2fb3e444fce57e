package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.retention.MergedPaths;
import java.util.List;

/** Who holds some objects, a line for each path. What the bytes stand for is the caller's to say. */
public record HolderTable(long count, long bytes, long pathCount, List<Row> holders) {
    /** The objects on one path. */
    public record Row(String holder, long count, long bytes, PathReport path) {}

    static HolderTable of(KeptGraph kept, MergedPaths merged) {
        List<Row> rows = merged.rows().stream()
                .map(row -> new Row(
                        kept.analysis().holders().holderName(row.place()),
                        row.objects(),
                        row.bytes(),
                        PathReport.of(kept, row.path())))
                .toList();
        return new HolderTable(merged.objects(), merged.bytes(), merged.pathCount(), rows);
    }

    /** Prints nothing if there are no objects. */
    void print(Text text, String bytesTitle, String countTitle) {
        if (holders.isEmpty()) {
            return;
        }
        Table table = new Table().right(bytesTitle).right(countTitle).left("path");
        long shownBytes = 0;
        for (Row row : holders) {
            shownBytes += row.bytes;
            String target = row.path.steps().get(row.path.steps().size() - 1).description();
            table.row(
                    Units.bytes(row.bytes),
                    Units.count(row.count),
                    row.path.expression() + " -> " + target + row.path.weakness());
        }
        if (pathCount > holders.size()) {
            table.row(
                    Units.bytes(bytes - shownBytes), null, "on " + Plural.of(pathCount - holders.size(), "more path"));
        }
        text.table(table);
    }
}
