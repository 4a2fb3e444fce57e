package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.retention.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A snapshot in a list. */
public record SnapshotReport(
        String name, Instant taken, long ageMillis, long objects, long bytes, long directBytes, boolean complete)
        implements GraphReport {

    public static SnapshotReport of(Snapshot snapshot) {
        Instant taken = snapshot.walk().started();
        return new SnapshotReport(
                snapshot.name(),
                taken,
                Math.max(0, Duration.between(taken, Instant.now()).toMillis()),
                snapshot.walk().objects(),
                snapshot.walk().bytes(),
                snapshot.directBytes(),
                snapshot.walk().complete());
    }

    String age() {
        return Units.age(Duration.ofMillis(ageMillis));
    }

    @Override
    public void print(Text text) {
        text.format("Saved the snapshot '%s'. Later, see what grew with /diff?from=%s or /suspects.", name, name);
    }

    public static void print(List<SnapshotReport> snapshots, Text text) {
        if (snapshots.isEmpty()) {
            text.line("There are no snapshots. Take one with POST /snapshots?name=before.");
            return;
        }
        Table table = new Table()
                .left("name")
                .right("age")
                .right("objects")
                .right("heap")
                .right("direct")
                .left("");
        for (SnapshotReport row : snapshots) {
            table.row(
                    row.name,
                    row.age(),
                    Units.count(row.objects),
                    Units.bytes(row.bytes),
                    Units.bytes(row.directBytes),
                    row.complete ? null : "incomplete");
        }
        text.table(table);
    }
}
