package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.inspect.RootBreakdown;
import dev.heapglass.inspect.RootBreakdown.Kind;
import dev.heapglass.inspect.RootBreakdown.KindRow;
import dev.heapglass.inspect.RootBreakdown.ThreadRow;
import dev.heapglass.walk.Coverage;
import dev.heapglass.walk.ThreadFrames.State;
import java.time.Duration;
import java.util.List;

/** The reply of {@code /roots}. */
public record RootsReport(
        String verdict,
        List<KindRow> kinds,
        List<ThreadRow> threads,
        int moreThreads,
        RootBreakdown.ThreadBytes virtualThreads,
        Coverage coverage)
        implements GraphReport {
    /** With at most {@code top} threads, those that hold most. */
    public static RootsReport of(KeptGraph kept, int top) {
        RootBreakdown roots = RootBreakdown.of(kept);
        Coverage coverage = kept.summary().coverage();
        List<ThreadRow> shown = roots.threads().stream().limit(top).toList();
        return new RootsReport(
                coverage.verdict(),
                roots.kinds(),
                shown,
                roots.threads().size() - shown.size(),
                roots.virtualThreads(),
                coverage);
    }

    @Override
    public void print(Text text) {
        text.line(verdict).blank().table(kindTable()).blank().table(threadTable());
        if (moreThreads > 0) {
            text.format("... and %d more threads", moreThreads);
        }
        text.blank()
                .format(
                        "Frames: %d current, %d stale, %d unseen, %d of the JVM's own. Waited %d ms for busy threads.",
                        count(State.CURRENT) + coverage.virtualThreadsRead(),
                        count(State.STALE),
                        count(State.UNSEEN) + coverage.virtualThreadsUnlisted(),
                        count(State.JVM),
                        coverage.waitedMillis());
        if (!coverage.publishing()) {
            text.line("Platform threads do not publish their locals. Start or attach with stacks=true to see them.");
        } else if (count(State.STALE) + count(State.UNSEEN) > 0) {
            text.line("A stale thread has run on since it published its locals; an unseen one has never published.");
        }
    }

    private long count(State state) {
        return coverage.threads().stream().filter(row -> row.frames() == state).count();
    }

    private Table kindTable() {
        long total = kinds.stream().mapToLong(KindRow::bytes).sum();
        Table table = new Table()
                .right("bytes")
                .right("share")
                .right("objects")
                .left("kind")
                .left("held by");
        for (KindRow row : kinds) {
            if (row.objects() > 0 || row.kind().equals(Kind.FRAMES.name())) {
                table.row(
                        Units.bytes(row.bytes()),
                        Units.percent(row.bytes(), total),
                        Units.count(row.objects()),
                        row.kind(),
                        row.heldBy());
            }
        }
        return table;
    }

    private Table threadTable() {
        Table table = new Table()
                .right("in frames")
                .right("in fields")
                .left("frames")
                .right("published")
                .right("object")
                .left("thread");
        for (ThreadRow row : threads) {
            Long age = row.ageMillis();
            table.row(
                    age == null || row.virtual() ? "?" : Units.bytes(row.frameBytes()),
                    row.virtual() ? "?" : Units.bytes(row.fieldBytes()),
                    row.frames(),
                    age == null ? "never" : Units.age(Duration.ofMillis(age)) + " ago",
                    row.objectId(),
                    row.name());
        }
        if (virtualThreads.fieldBytes() + virtualThreads.frameBytes() > 0) {
            table.row(
                    Units.bytes(virtualThreads.frameBytes()),
                    Units.bytes(virtualThreads.fieldBytes()),
                    null,
                    null,
                    null,
                    "all virtual threads, " + Units.count(coverage.virtualThreadsRead()) + " of them read directly");
        }
        return table;
    }
}
