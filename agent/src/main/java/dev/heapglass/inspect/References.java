package dev.heapglass.inspect;

import dev.heapglass.refs.Held;
import dev.heapglass.refs.Kind;
import dev.heapglass.refs.Marking;
import dev.heapglass.refs.Prediction;
import dev.heapglass.refs.ReferenceProcessing;
import dev.heapglass.refs.ReferenceReport;
import dev.heapglass.refs.State;
import dev.heapglass.refs.WhatIf;
import dev.heapglass.vm.Refusal;
import dev.heapglass.walk.Progress;
import dev.heapglass.walk.Walk;
import dev.heapglass.walk.WalkConsumer;
import dev.heapglass.walk.WalkSummary;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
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

    /** A report and the walk that it came from. */
    public record Answer(ReferenceReport report, WalkSummary walk) {}

    /** The few numbers of a report that are kept for monitoring. A kind, state or hold with nothing in it is absent. */
    public record Totals(
            Instant taken, Map<Kind, Map<State, Long>> counts, Map<Held, Marking.Traced> held, long finalizerQueue) {}

    private record Consumer(Prediction prediction) implements WalkConsumer {
        @Override
        public ReferenceProcessing references() {
            return prediction.processing();
        }

        @Override
        public void discard() {
            prediction.release();
        }
    }

    public References(Inspector inspector) {
        this.inspector = inspector;
    }

    public Answer ask(Question question) throws InterruptedException {
        return inspector.jobs().run(question, progress -> walk(question, progress));
    }

    /** From the last report that had no what-if. */
    public Optional<Totals> lastTotals() {
        return Optional.ofNullable(last);
    }

    private Answer walk(Question question, Progress progress) {
        boolean portable = inspector.settings().portable();
        Walk<Consumer> walk = inspector
                .walker()
                .walk(
                        () -> new Consumer(
                                new Prediction(question.whatIf(), question.classes(), question.maxTraces(), portable)),
                        progress);
        WalkSummary summary = walk.summary();
        Prediction prediction = walk.consumer().prediction();
        // Half a marking would call live referents dead, so there is no partial answer.
        if (!prediction.isSettled()) {
            prediction.release();
            throw new Refusal(
                    Refusal.Kind.NO_MEMORY,
                    "the walk ended before it knew which referents are alive. " + String.join(" ", summary.warnings()));
        }
        ReferenceReport report = prediction.report();
        if (question.whatIf().equals(WhatIf.NONE)) {
            last = new Totals(
                    summary.started(),
                    report.counts(),
                    report.held(),
                    report.finalizer().queueLength());
        }
        return new Answer(report, summary);
    }
}
