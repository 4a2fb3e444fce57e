package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.retention.Accumulation;
import dev.heapglass.retention.Analysis;
import dev.heapglass.retention.Places;
import dev.heapglass.retention.Snapshot;
import dev.heapglass.retention.Suspect;
import dev.heapglass.retention.Suspect.Verdict;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The likely leaks.
 *
 * @param others the largest holders that are not suspect
 * @param since the snapshot that growth is measured from
 * @param totalBytes the heap and direct memory of the whole graph
 */
public record SuspectsReport(
        List<Finding> suspects,
        List<Other> others,
        @Nullable SnapshotReport since,
        long totalBytes) implements GraphReport {

    private static final int OTHERS = 5;
    private static final int LINE_WIDTH = 110;

    /**
     * One suspect.
     *
     * @param id the largest object at which memory piles up
     * @param retainedBytes what that one object alone keeps alive
     * @param path on to where most of the bytes are
     * @param next a request that tells more, and {@code command} a way to make it
     */
    public record Finding(
            String summary,
            Verdict verdict,
            Accumulation.Kind kind,
            String holder,
            long bytes,
            long directBytes,
            OptionalLong growthBytes,
            long id,
            long retainedBytes,
            PathReport path,
            @Nullable String caveat,
            String advice,
            String next,
            String command) {}

    /** A holder that is neither large nor growing. */
    public record Other(String holder, long bytes, long directBytes, OptionalLong growthBytes, long id) {}

    /** {@code command} turns a request's target into something to paste into a shell. */
    public static SuspectsReport of(KeptGraph graph, @Nullable Snapshot since, int top, UnaryOperator<String> command) {
        Places places = graph.analysis().places();
        List<Suspect> all = Suspect.find(graph.analysis(), since);
        return new SuspectsReport(
                all.stream()
                        .filter(suspect -> suspect.verdict() != Verdict.ORDINARY)
                        .limit(top)
                        .map(suspect -> finding(graph, suspect, command))
                        .toList(),
                all.stream()
                        .filter(suspect -> suspect.verdict() == Verdict.ORDINARY)
                        .limit(OTHERS)
                        .map(suspect -> new Other(
                                suspect.pile().holder(),
                                suspect.pile().bytes(),
                                suspect.pile().directBytes(),
                                suspect.growthBytes(),
                                graph.id(places.largestObject(suspect.pile().place()))))
                        .toList(),
                since == null ? null : SnapshotReport.of(since),
                places.heldBytes(Places.TOP) + places.heldDirectBytes(Places.TOP));
    }

    private static Finding finding(KeptGraph graph, Suspect suspect, UnaryOperator<String> command) {
        Analysis analysis = graph.analysis();
        Accumulation pile = suspect.pile();
        SuspectWords words = new SuspectWords(analysis, pile);
        int object = analysis.places().largestObject(pile.place());
        long retained = analysis.dominators().retainedBytes(object);
        boolean shared = analysis.places().count(pile.place()) == 1
                && pile.kind() == Accumulation.Kind.COLLECTION
                && retained < analysis.places().heldBytes(pile.place()) * 3 / 4;
        String next = words.next(graph.id(object));
        return new Finding(
                words.summary(),
                suspect.verdict(),
                pile.kind(),
                pile.holder(),
                pile.bytes(),
                pile.directBytes(),
                suspect.growthBytes(),
                graph.id(object),
                retained,
                PathReport.of(graph, analysis.holders().pathTo(pile.bulkPlace())),
                shared
                        ? "Dropping it would free only " + Units.bytes(retained) + ": the rest has other holders too."
                        : null,
                words.advice(),
                next,
                command.apply(next));
    }

    @Override
    public void print(Text text) {
        if (since != null && !since.complete()) {
            text.format("WARNING: The walk for '%s' was incomplete, so growth is overstated.", since.name());
        }
        text.line(
                suspects.isEmpty()
                        ? "No suspects: no holder is unusually large"
                                + (since == null ? "." : ", and none has grown much.")
                        : Plural.of(suspects.size(), "suspect"));
        for (int i = 0; i < suspects.size(); i++) {
            print(text.blank(), i + 1, suspects.get(i));
        }
        if (!others.isEmpty()) {
            Table table = new Table()
                    .right("id")
                    .right("size")
                    .right(since == null ? "" : "change")
                    .left("largest holders that are not suspect");
            for (Other row : others) {
                table.row(
                        row.id,
                        Units.bytes(row.bytes + row.directBytes),
                        row.growthBytes.isEmpty() ? null : DiffReport.signedBytes(row.growthBytes.getAsLong()),
                        row.holder);
            }
            text.blank().table(table);
        }
        if (since == null) {
            text.blank().line("This goes by size alone. To go by growth too, POST /snapshots now and ask again later.");
        }
    }

    private void print(Text text, int rank, Finding finding) {
        String evidence = "That is " + Units.percent(finding.bytes + finding.directBytes, totalBytes)
                + " of live memory" + finding.path.weakness() + "." + growth(finding)
                + (finding.caveat == null ? "" : " " + finding.caveat);
        wrap(text, rank + ". ", finding.summary);
        wrap(text, "   ", evidence);
        finding.path.print(text.blank(), "   ");
        wrap(text.blank(), "   ", finding.advice);
        text.line("   Next: " + finding.command);
    }

    private String growth(Finding finding) {
        if (since == null) {
            return "";
        }
        long growth = finding.growthBytes.orElse(0);
        String when = " since the snapshot '" + since.name() + "', " + since.age() + " ago";
        return finding.verdict == Verdict.GROWING
                ? " It has grown by " + Units.bytes(growth) + when + "."
                : " It has changed by " + DiffReport.signedBytes(growth) + when + ", so it may have stopped growing.";
    }

    private static void wrap(Text text, String prefix, String sentences) {
        StringBuilder line = new StringBuilder(prefix);
        for (String word : sentences.split(" ", -1)) {
            if (line.length() > prefix.length() && line.length() + word.length() > LINE_WIDTH) {
                text.line(line.toString().stripTrailing());
                line = new StringBuilder(" ".repeat(prefix.length()));
            }
            line.append(word).append(' ');
        }
        text.line(line.toString().stripTrailing());
    }
}
