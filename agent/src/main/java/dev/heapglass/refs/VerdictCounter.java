package dev.heapglass.refs;

import dev.heapglass.jdk.ReferenceFields;
import dev.heapglass.refs.ReferenceReport.Trace;
import dev.heapglass.refs.ReferenceReport.Verdict;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Counts one thread's verdicts, and traces the first that are selected. Allocates only for a new verdict or a trace. */
final class VerdictCounter implements Verdicts {
    private static final int CELL_BYTES = 128;
    private static final int TRACE_BYTES = 128;

    private final Discovery discovery;
    private final Predicate<Verdict> selected;
    private final int maxTraces;
    private final LongConsumer reserveHeap;
    private final IdentityHashMap<@Nullable Class<?>, Cell> cellsByReferentClass = new IdentityHashMap<>();
    private final List<Trace> traces = new ArrayList<>();

    /** The count of one verdict, in a chain of those with the same class of referent. */
    private static final class Cell {
        final Class<?> referenceClass;
        final Verdict verdict;
        final boolean selected;
        final @Nullable Cell next;
        long count;

        Cell(Class<?> referenceClass, Verdict verdict, boolean selected, @Nullable Cell next) {
            this.referenceClass = referenceClass;
            this.verdict = verdict;
            this.selected = selected;
            this.next = next;
        }

        boolean matches(Class<?> type, State state, Rule rule, Outcome outcome) {
            return referenceClass == type
                    && verdict.state() == state
                    && verdict.rule() == rule
                    && verdict.outcome() == outcome;
        }
    }

    VerdictCounter(Discovery discovery, Predicate<Verdict> selected, int maxTraces, LongConsumer reserveHeap) {
        this.discovery = discovery;
        this.selected = selected;
        this.maxTraces = maxTraces;
        this.reserveHeap = reserveHeap;
    }

    @Override
    public void record(
            Reference<?> reference, Kind kind, @Nullable Class<?> referentClass, Rule rule, Outcome outcome) {
        State state = outcome == Outcome.INACTIVE ? State.ofSpent(reference, kind) : State.ACTIVE;
        Class<?> type = reference.getClass();
        Cell first = cellsByReferentClass.get(referentClass);
        Cell cell = first;
        while (cell != null && !cell.matches(type, state, rule, outcome)) {
            cell = cell.next;
        }
        if (cell == null) {
            reserveHeap.accept(CELL_BYTES);
            String referentName = referentClass == null ? null : referentClass.getName();
            Verdict verdict = new Verdict(kind, type.getName(), referentName, state, outcome, rule);
            cell = new Cell(type, verdict, selected.test(verdict), first);
            cellsByReferentClass.put(referentClass, cell);
        }
        cell.count++;
        if (cell.selected && traces.size() < maxTraces) {
            trace(reference, cell.verdict);
        }
    }

    void forEach(ObjLongConsumer<Verdict> action) {
        for (Cell first : cellsByReferentClass.values()) {
            for (Cell cell = first; cell != null; cell = cell.next) {
                action.accept(cell.verdict, cell.count);
            }
        }
    }

    List<Trace> traces() {
        return traces;
    }

    private void trace(Reference<?> reference, Verdict verdict) {
        reserveHeap.accept(TRACE_BYTES);
        boolean hasReferent = verdict.referentClass() != null;
        traces.add(new Trace(
                verdict,
                System.identityHashCode(reference),
                System.identityHashCode(ReferenceFields.referent(reference)),
                hasReferent ? discovery.testsBefore(verdict.rule(), verdict.kind()) : List.of(),
                hasReferent && reference instanceof SoftReference<?> soft
                        ? OptionalLong.of(discovery.softPolicy().idleMillis(ReferenceFields.timestamp(soft)))
                        : OptionalLong.empty()));
    }
}
