package dev.heapglass.refs;

import dev.heapglass.handles.HandleStore;
import dev.heapglass.hotspot.Collector;
import dev.heapglass.jdk.Release;
import dev.heapglass.refs.ReferenceReport.Row;
import dev.heapglass.refs.ReferenceReport.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Follows one attempt at a walk, and then reports on its references.  */
public final class Prediction implements Forecast {
    private static final Comparator<Row> LARGEST_FIRST = Comparator.comparingLong(Row::count)
            .reversed()
            .thenComparing(row -> row.verdict().referenceClass())
            .thenComparing(row -> String.valueOf(row.verdict().referentClass()))
            .thenComparing(row -> row.verdict().state())
            .thenComparing(row -> row.verdict().outcome())
            .thenComparing(row -> row.verdict().rule());

    private final WhatIf whatIf;
    private final GcModel gc;
    private final Predicate<String> classes;
    private final int maxTraces;
    private final boolean portable;
    private final ReferenceProcessor processor;
    private final List<VerdictCounter> counters = new ArrayList<>();

    /**
     * @param classes selects the rows and traces whose reference or referent has such a class name; thread-safe
     * @param portable forbids reading libjvm's tables
     * @param scavenge the young GC that comes first, if that has been predicted
     * @throws dev.heapglass.base.Refusal if this JVM cannot support {@code whatIf}
     */
    public Prediction(
            WhatIf whatIf, Predicate<String> classes, int maxTraces, boolean portable, @Nullable Scavenge scavenge) {
        this.whatIf = whatIf;
        GcModel model = GcModel.of(whatIf, portable);
        this.gc = scavenge == null ? model : model.after(scavenge);
        this.portable = portable;
        this.classes = classes;
        this.maxTraces = maxTraces;
        this.processor = new ReferenceProcessor(gc, ThreadDiscoverer.Mode.MARKING, this::newCounter);
    }

    @Override
    public ReferenceProcessing processing() {
        return processor;
    }

    @Override
    public boolean isSettled() {
        return processor.isSettled();
    }

    /** Whether a {@link Scavenge} can make this prediction better: it matters which GC finds an object to finalize. */
    public boolean dependsOnScavenge() {
        return gc.scavenged() != null
                && processor.held().containsKey(WeakRetention.FINALIZER_NEXT)
                && GcModel.visibleYoung(portable).isPresent();
    }

    public ReferenceReport report() {
        Map<Verdict, Long> totals = new HashMap<>();
        counters.forEach(counter -> counter.forEach((verdict, count) -> totals.merge(verdict, count, Long::sum)));
        List<Row> rows = new ArrayList<>();
        Map<Kind, Map<State, Long>> counts = new EnumMap<>(Kind.class);
        totals.forEach((verdict, count) -> {
            counts.computeIfAbsent(verdict.kind(), kind -> new EnumMap<>(State.class))
                    .merge(verdict.state(), count, Long::sum);
            if (selects(verdict)) {
                rows.add(new Row(verdict, count));
            }
        });
        rows.sort(LARGEST_FIRST);
        return new ReferenceReport(
                whatIf.span(),
                whatIf.basis(),
                whatIf.rules(),
                gc.discovery().softPolicy(),
                rows,
                counts,
                processor.held(),
                FinalizerStatus.now(),
                counters.stream()
                        .flatMap(counter -> counter.traces().stream())
                        .limit(maxTraces)
                        .toList(),
                assumptions());
    }

    private Verdicts newCounter(HandleStore store) {
        VerdictCounter counter = new VerdictCounter(gc.discovery(), this::selects, maxTraces, store);
        counters.add(counter);
        return counter;
    }

    private boolean selects(Verdict verdict) {
        String referentClass = verdict.referentClass();
        return classes.test(verdict.referenceClass()) || (referentClass != null && classes.test(referentClass));
    }

    private List<String> assumptions() {
        List<String> assumptions = new ArrayList<>();
        if (whatIf.span() == WhatIf.Span.YOUNG) {
            assumptions.add("There is no old garbage: a dead old object keeps young ones alive through a young GC.");
            assumptions.add("There is no promotion: a reference that a young GC promotes is strong in that GC.");
            if (whatIf.basis() == WhatIf.Basis.REFERENT && !gc.discovery().byReferent()) {
                assumptions.add(
                        "G1 takes old references for strong ones in a young GC, whatever the discovery policy.");
            }
        }
        if (gc.scavenged() != null) {
            assumptions.add("A young GC runs first (-XX:+ScavengeBeforeFullGC) and sets the soft clock to the present."
                    + " It meets no old garbage and promotes no reference.");
        }
        if (whatIf.softPolicy().isEmpty()
                && Collector.running() == Collector.SHENANDOAH
                && Release.SHENANDOAH_CLEARS_SOFT_ON_REQUEST) {
            assumptions.add("The GC is a requested one, in which Shenandoah clears all soft references."
                    + " For a cycle that it starts itself, ask with softPolicy=lru-max.");
        }
        if (Collector.running() == Collector.EPSILON) {
            assumptions.add("Epsilon never collects: this is what another collector would do.");
        }
        return assumptions;
    }
}
