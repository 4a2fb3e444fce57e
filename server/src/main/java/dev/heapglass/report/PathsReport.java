package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.retention.MergedPaths;
import java.util.List;

/** Who holds the instances of some classes. */
public record PathsReport(
        @Json.Name("class") String pattern, long instances, long bytes, long pathCount, List<Row> paths)
        implements GraphReport {

    /** {@code heldBytes} is for these instances and all that their paths lead on to. */
    public record Row(String holder, long instances, long bytes, long heldBytes, PathReport path) {}

    public static PathsReport of(KeptGraph graph, String pattern, MergedPaths merged) {
        List<Row> rows = merged.rows().stream()
                .map(row -> new Row(
                        graph.analysis().holders().holderName(row.place()),
                        row.objects(),
                        row.bytes(),
                        graph.analysis().places().heldBytes(row.place()),
                        PathReport.of(graph, row.path())))
                .toList();
        return new PathsReport(pattern, merged.objects(), merged.bytes(), merged.pathCount(), rows);
    }

    @Override
    public void print(Text text) {
        if (paths.isEmpty()) {
            text.line(DominatorReport.noInstances(pattern));
            return;
        }
        text.format(
                "%s: %s, %s, on %s",
                pattern, Plural.of(instances, "instance"), Units.bytes(bytes), Plural.of(pathCount, "path"));
        long shownBytes = 0;
        for (Row row : paths) {
            shownBytes += row.bytes;
            text.blank()
                    .format(
                            "%s  %s in %s%s%s",
                            Units.percent(row.bytes, bytes),
                            Units.bytes(row.bytes),
                            Plural.of(row.instances, "instance"),
                            row.heldBytes > row.bytes ? ", " + Units.bytes(row.heldBytes) + " with what they hold" : "",
                            row.path.weakness());
            row.path.print(text, "  ");
        }
        if (pathCount > paths.size()) {
            text.blank()
                    .format(
                            "%s  %s on %s; raise top to see them",
                            Units.percent(bytes - shownBytes, bytes),
                            Units.bytes(bytes - shownBytes),
                            Plural.of(pathCount - paths.size(), "more path"));
        }
    }
}
