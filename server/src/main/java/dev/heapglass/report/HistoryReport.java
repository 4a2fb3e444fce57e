package dev.heapglass.report;

import dev.heapglass.base.HeapUse;
import dev.heapglass.base.Units;
import dev.heapglass.histogram.Growth;
import dev.heapglass.histogram.Sample;
import dev.heapglass.hotspot.Collector;
import dev.heapglass.inspect.History;
import dev.heapglass.inspect.Watch;
import dev.heapglass.walk.WalkSummary;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The heap over time, and the classes that keep growing. */
public final class HistoryReport {
    private static final int TEXT_SAMPLES = 12;

    private final List<Sample> samples;
    private final Optional<WalkSummary> lastWalk;
    private final Optional<Watch.Status> watch;
    private final List<Growth> growing;
    private final List<Sample.Size> largest;

    private record Jvm(long pid, String version, Collector collector, long usedBytes, long maxBytes) {
        static Jvm now() {

            return new Jvm(
                    ProcessHandle.current().pid(),
                    System.getProperty("java.version"),
                    Collector.running(),
                    HeapUse.usedBytes(),
                    HeapUse.maxBytes());
        }
    }

    private record Point(Instant taken, long instances, long bytes) {}

    public HistoryReport(History history, Optional<Watch.Status> watch, Predicate<String> classes, int top) {
        this.watch = watch;
        samples = history.samples();
        lastWalk = history.lastWalk();
        growing = Growth.find(samples).stream()
                .filter(growth -> classes.test(growth.name()))
                .limit(top)
                .toList();
        largest = samples.isEmpty()
                ? List.of()
                : samples.get(samples.size() - 1).largest().stream()
                        .filter(size -> classes.test(size.name()))
                        .limit(top)
                        .toList();
    }

    public Object json() {
        Object body = Json.object(
                "now", Instant.now(),
                "jvm", Jvm.now(),
                "watch", watch,
                "samples", samples.stream().map(it -> new Point(it.taken(), it.instances(), it.bytes())),
                "samplesNeeded", Growth.LEAST_SAMPLES,
                "growing", growing.stream().map(growth -> withSeries(growth, growth.name())),
                "classes", largest.stream().map(size -> withSeries(size, size.name())));
        return lastWalk.isPresent() ? Json.walked(lastWalk.get(), body) : body;
    }

    public void print(Text text) {
        lastWalk.ifPresent(text::warnings);
        watch.ifPresentOrElse(
                status -> print(text, status),
                () -> text.line(
                        "No timed walks: each /histogram adds a sample, and the option watch=10m does so for you."));
        if (samples.isEmpty()) {
            text.line("There is no sample yet.");
            return;
        }
        printGrowing(text.blank());
        Table classes = new Table().right("instances").right("size").left("largest classes");
        largest.forEach(size -> classes.row(Units.count(size.instances()), Units.bytes(size.bytes()), size.name()));
        Table totals = new Table().left("walk").right("objects").right("live");
        samples.stream()
                .skip(Math.max(0, samples.size() - TEXT_SAMPLES))
                .forEach(it -> totals.row(
                        it.taken().truncatedTo(ChronoUnit.SECONDS),
                        Units.count(it.instances()),
                        Units.bytes(it.bytes())));
        text.blank().table(classes).blank().table(totals);
    }

    private void printGrowing(Text text) {
        if (samples.size() < Growth.LEAST_SAMPLES) {
            text.format("Growth is judged from %d samples; there are %d.", Growth.LEAST_SAMPLES, samples.size());
        } else if (growing.isEmpty()) {
            text.format("No class keeps growing in %d samples.", samples.size());
        } else {
            Table table =
                    new Table().right("size").right("an hour").right("for").left("keeps growing");
            for (Growth growth : growing) {
                table.row(
                        Units.bytes(growth.bytes()),
                        DiffReport.signedBytes(growth.bytesPerHour()),
                        Units.age(Duration.between(growth.since(), Instant.now())),
                        growth.name());
            }
            text.table(table).line("GET /paths?class=NAME tells who holds them.");
        }
    }

    private static void print(Text text, Watch.Status watch) {
        if (watch.failure() != null) {
            text.line("WARNING: The last timed walk failed: " + watch.failure());
        }
        text.format(
                "A walk every %s%s; the next in %s.",
                spell(watch.intervalMillis()),
                watch.intervalMillis() > watch.periodMillis()
                        ? ", to stay within " + Math.round(watch.cpuShare() * 100) + "% of one core"
                        : "",
                spell(watch.nextInMillis()));
    }

    private static String spell(long millis) {
        return Units.age(Duration.ofMillis(millis));
    }

    /** Adds the class's bytes in each sample: null where it was not among the largest. */
    private Object withSeries(Object row, String name) {
        Map<String, @Nullable Object> members = Json.members(row);
        members.put("series", samples.stream().map(sample -> sample.find(name).map(Sample.Size::bytes)));
        return members;
    }
}
