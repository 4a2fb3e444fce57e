package dev.heapglass.refs;

import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
import dev.heapglass.jdk.ReferenceFields;
import dev.heapglass.refs.ReferenceReport.Trace;
import dev.heapglass.refs.ReferenceReport.Verdict;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Counts one thread's verdicts, and traces the first that are selected. Allocates only for a new verdict or a trace. */
final class VerdictCounter implements Verdicts {
    private static final int CELL_BYTES = 192;
    private static final int TRACE_BYTES = 128;

    private final Discovery discovery;
    private final Predicate<Verdict> selected;
    private final int maxTraces;
    private final HandleStore store;
    private final Handle<IdentityHashMap<@Nullable Class<?>, Cell>> cellsByReferentClass;
    private final List<Cell> cells = new ArrayList<>();
    private final List<Trace> traces = new ArrayList<>();

    /** The count of one verdict, in a chain of those with the same class of referent. */
    private static final class Cell {
        final Handle<Class<?>> referenceClass;
        final Verdict verdict;
        final boolean selected;
        final @Nullable Cell next;
        long count;

        Cell(Handle<Class<?>> referenceClass, Verdict verdict, boolean selected, @Nullable Cell next) {
            this.referenceClass = referenceClass;
            this.verdict = verdict;
            this.selected = selected;
            this.next = next;
        }

        boolean matches(Class<?> type, State state, Rule rule, Outcome outcome) {
            return referenceClass.valueIfAlive() == type
                    && verdict.state() == state
                    && verdict.rule() == rule
                    && verdict.outcome() == outcome;
        }
    }

    VerdictCounter(Discovery discovery, Predicate<Verdict> selected, int maxTraces, HandleStore store) {
        this.discovery = discovery;
        this.selected = selected;
        this.maxTraces = maxTraces;
        this.store = store;
        this.cellsByReferentClass = store.hold(IdentityHashMap::new);
    }

    @Override
    public void record(
            Reference<?> reference, Kind kind, @Nullable Class<?> referentClass, Rule rule, Outcome outcome) {
        State state = outcome == Outcome.INACTIVE ? State.ofSpent(reference, kind) : State.ACTIVE;
        Class<?> type = reference.getClass();
        Cell first = cellsByReferentClass.value().get(referentClass);
        Cell cell = first;
        while (cell != null && !cell.matches(type, state, rule, outcome)) {
            cell = cell.next;
        }
        if (cell == null) {
            store.reserve(CELL_BYTES);
            String referentName = referentClass == null ? null : referentClass.getName();
            Verdict verdict = new Verdict(kind, type.getName(), referentName, state, outcome, rule);
            cell = new Cell(store.weakly(() -> type), verdict, selected.test(verdict), first);
            cellsByReferentClass.value().put(referentClass, cell);
            cells.add(cell);
        }
        cell.count++;
        if (cell.selected && traces.size() < maxTraces) {
            trace(reference, cell.verdict);
        }
    }

    void forEach(ObjLongConsumer<Verdict> action) {
        cells.forEach(cell -> action.accept(cell.verdict, cell.count));
    }

    List<Trace> traces() {
        return traces;
    }

    private void trace(Reference<?> reference, Verdict verdict) {
        store.reserve(TRACE_BYTES);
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
