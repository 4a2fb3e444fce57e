package dev.heapglass.report;

import dev.heapglass.cards.Totals;
import dev.heapglass.histogram.Growth;
import dev.heapglass.histogram.Sample;
import dev.heapglass.inspect.History;
import dev.heapglass.inspect.References;
import dev.heapglass.inspect.Watch;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.refs.Kind;
import dev.heapglass.refs.Marking.Traced;
import dev.heapglass.refs.State;
import dev.heapglass.refs.WeakRetention;
import dev.heapglass.walk.Coverage;
import dev.heapglass.walk.ThreadFrames;
import dev.heapglass.walk.WalkSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** What is already known, for Prometheus. What was never measured is absent, not zero. */
public final class Metrics {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private static final int LABEL_CODE_POINTS = 200;
    /** A hidden class's name ends in its address, and a lambda's has a serial number before JDK 21. Both differ in every JVM. */
    private final Exposition out = new Exposition();

    public void history(History history, int top) {
        History.Cost cost = history.cost();
        out.counter("walks", "Finished walks, for any purpose.")
                .sample(cost.walks() - cost.incompleteWalks(), "result", "complete")
                .sample(cost.incompleteWalks(), "result", "incomplete");
        out.counter("walk_cpu_seconds", "CPU time of finished walks.").sample(cost.cpuMillis() / 1e3);
        history.lastWalk().ifPresent(this::lastWalk);
        List<Sample> samples = history.samples();
        if (!samples.isEmpty()) {
            classes(samples.get(samples.size() - 1), Growth.find(samples), top);
        }
    }

    public void watch(Watch.Status watch) {
        out.gauge("watch_interval_seconds", "Time between timed walks; above the watch option if they are costly.")
                .sample(watch.intervalMillis() / 1e3);
    }

    public void references(References.Totals totals) {
        out.gauge("references_age_seconds", "Age of the figures on references.").sample(age(totals.taken()));
        out.gauge("references", "Reachable Reference objects.");
        for (Kind kind : List.of(Kind.SOFT, Kind.WEAK, Kind.FINAL, Kind.PHANTOM)) {
            for (State state : State.values()) {
                long count = totals.counts().getOrDefault(kind, Map.of()).getOrDefault(state, 0L);
                out.sample(count, "kind", Json.word(kind), "state", Json.word(state));
            }
        }
        out.gauge("reference_held_bytes", "Bytes that only references reach, by what the next full GC would do.");
        for (WeakRetention held : WeakRetention.values()) {
            out.sample(totals.held().getOrDefault(held, Traced.NOTHING).bytes(), "by", Json.word(held));
        }
        out.gauge("finalizer_queue_objects", "Objects that wait for the finalizer thread.")
                .sample(totals.finalizerQueue());
    }

    public void cards(Totals totals, boolean recording) {
        out.gauge("cards_recording", "1 while stores are being recorded.").sample(recording ? 1 : 0);
        out.counter("card_stores", "Recorded reference stores, by what the simulated G1 barrier did with them.")
                .sample(totals.sameRegion(), "outcome", "same-region")
                .sample(totals.nullValue(), "outcome", "null-value")
                .sample(totals.youngCard(), "outcome", "young-card")
                .sample(totals.alreadyDirty(), "outcome", "already-dirty")
                .sample(totals.enqueued(), "outcome", "enqueued")
                .sample(totals.dropped(), "outcome", "dropped");
    }

    @Override
    public String toString() {
        return out.toString();
    }

    private void lastWalk(WalkSummary walk) {
        out.gauge("last_walk_age_seconds", "Time since the last walk began.").sample(age(walk.started()));
        out.gauge("last_walk_duration_seconds", "How long it took.").sample(walk.millis() / 1e3);
        out.gauge("last_walk_cpu_seconds", "The CPU time of its threads.").sample(walk.cpuMillis() / 1e3);
        out.gauge("last_walk_memory_bytes", "What it allocated on the heap, and its peak off the heap.")
                .sample(walk.heapBytes(), "area", "heap")
                .sample(walk.nativeBytes(), "area", "native");
        out.gauge("last_walk_complete", "0 if it was cut short.").sample(walk.complete() ? 1 : 0);
        Coverage coverage = walk.coverage();
        out.gauge("coverage_walked_bytes", "What the last walk reached.").sample(coverage.walkedBytes());
        out.gauge("coverage_unaccounted_bytes", "What the JVM counts beyond that: garbage, or unseen.")
                .sample(coverage.unaccountedBytes());
        out.gauge("coverage_missing", "1 if a real share of the live heap may be unseen.")
                .sample(coverage.missing() ? 1 : 0);
        out.gauge("coverage_unseen_threads", "Threads whose frames were unseen or stale.")
                .sample(coverage.threads().stream()
                        .filter(ThreadFrames::mayHideData)
                        .count());
    }

    private void classes(Sample sample, List<Growth> growing, int top) {
        out.gauge("live_age_seconds", "Age of the figures on live objects and classes.")
                .sample(age(sample.taken()));
        out.gauge("live_bytes", "Live bytes at the last complete count.").sample(sample.bytes());
        out.gauge("live_objects", "Live objects at the last complete count.").sample(sample.instances());
        List<Sample.Size> largest = sample.largest();
        out.gauge("class_bytes", "Shallow bytes of the largest classes.");
        byClass(largest, top, Sample.Size::name, Sample.Size::bytes);
        out.gauge("class_instances", "Instances of the largest classes.");
        byClass(largest, top, Sample.Size::name, Sample.Size::instances);
        out.gauge("class_growth_bytes_per_second", "Growth of the classes that keep growing.");
        sums(growing, top, Growth::name, Growth::bytesPerHour)
                .forEach((label, bytesPerHour) -> out.sample(bytesPerHour / 3600.0, "class", label));
    }

    private <T> void byClass(List<T> rows, int top, Function<T, String> name, ToLongFunction<T> value) {
        sums(rows, top, name, value).forEach((label, sum) -> out.sample(sum, "class", label));
    }

    /** The first {@code top} labels. Names that share one are added up, since a series may appear only once. */
    private static <T> Map<String, Long> sums(
            List<T> rows, int top, Function<T, String> name, ToLongFunction<T> value) {
        Map<String, Long> sums = new LinkedHashMap<>();
        for (T row : rows) {
            String label = label(name.apply(row));
            if (sums.size() < top || sums.containsKey(label)) {
                sums.merge(label, value.applyAsLong(row), Long::sum);
            }
        }
        return sums;
    }

    private static String label(String className) {
        String label = Text.safe(JdkClasses.withoutAddress(className));
        return label.codePointCount(0, label.length()) <= LABEL_CODE_POINTS
                ? label
                : label.substring(0, label.offsetByCodePoints(0, LABEL_CODE_POINTS - 3)) + "...";
    }

    private static double age(Instant time) {
        return Math.max(0, Duration.between(time, Instant.now()).toMillis()) / 1e3;
    }
}
