package dev.heapglass.inspect;

import dev.heapglass.base.Progress;
import dev.heapglass.base.Refusal;
import dev.heapglass.jdk.Feature;
import dev.heapglass.refs.Forecast;
import dev.heapglass.refs.Kind;
import dev.heapglass.refs.Marking;
import dev.heapglass.refs.Prediction;
import dev.heapglass.refs.ReferenceProcessing;
import dev.heapglass.refs.ReferenceReport;
import dev.heapglass.refs.Scavenge;
import dev.heapglass.refs.State;
import dev.heapglass.refs.WeakRetention;
import dev.heapglass.refs.WhatIf;
import dev.heapglass.walk.ClassTotal;
import dev.heapglass.walk.Walk;
import dev.heapglass.walk.WalkConsumer;
import dev.heapglass.walk.WalkSummary;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Predicts what a GC would do with the host's references. Thread-safe. */
public final class References {
    private final Inspector inspector;
    private volatile @Nullable Totals last;

    /**
     * Callers with equal questions share a walk.
     *
     * @param classes selects rows and traces by the class name of the reference or of its referent
     */
    public record Question(WhatIf whatIf, Predicate<String> classes, int maxTraces) {
        @Override
        public String toString() {
            return "references";
        }
    }

    /** A report, the walk that it came from, and the classes that the predicted GC leaves alive. */
    public record Answer(ReferenceReport report, WalkSummary walk, List<ClassTotal> classes) {}

    /** The few numbers of a report that are kept for monitoring. A kind, state or hold with nothing in it is absent. */
    public record Totals(
            Instant taken,
            Map<Kind, Map<State, Long>> counts,
            Map<WeakRetention, Marking.Traced> held,
            long finalizerQueue) {}

    private record Consumer<F extends Forecast>(F forecast) implements WalkConsumer {
        @Override
        public ReferenceProcessing references() {
            return forecast.processing();
        }
    }

    public References(Inspector inspector) {
        this.inspector = inspector;
    }

    public Answer ask(Question question) throws InterruptedException {
        Feature.REFERENCE_STATES.require();
        return inspector.jobs().run(question, progress -> answer(question, progress));
    }

    /** From the last report that had no what-if. */
    public Optional<Totals> lastTotals() {
        return Optional.ofNullable(last);
    }

    private Answer answer(Question question, Progress progress) {
        Walk<Consumer<Prediction>> walk = predict(question, null, progress);
        if (walk.consumer().forecast().dependsOnScavenge()) {
            Scavenge scavenge = walk(() -> new Scavenge(question.whatIf()), progress)
                    .consumer()
                    .forecast();
            walk = predict(question, scavenge, progress);
        }
        ReferenceReport report = walk.consumer().forecast().report();
        if (question.whatIf().equals(WhatIf.NONE)) {
            last = new Totals(
                    walk.summary().started(),
                    report.counts(),
                    report.held(),
                    report.finalizer().queueLength());
        }
        return new Answer(report, walk.summary(), walk.classes());
    }

    private Walk<Consumer<Prediction>> predict(Question question, @Nullable Scavenge scavenge, Progress progress) {
        boolean portable = inspector.settings().portable();
        return walk(
                () -> new Prediction(question.whatIf(), question.classes(), question.maxTraces(), portable, scavenge),
                progress);
    }

    private <F extends Forecast> Walk<Consumer<F>> walk(Supplier<F> forecasts, Progress progress) {
        Walk<Consumer<F>> walk = inspector.walker().walk(() -> new Consumer<>(forecasts.get()), progress);
        // Half a marking would call live referents dead, so there is no partial answer.
        if (!walk.consumer().forecast().isSettled()) {

            throw new Refusal(
                    Refusal.Kind.NO_MEMORY,
                    "the walk ended before it knew which referents are alive. "
                            + String.join(" ", walk.summary().warnings()));
        }
        return walk;
    }
}
