package dev.heapglass.refs;

import dev.heapglass.handles.HandleStore;
import dev.heapglass.jdk.ReferenceFields;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Discovery on one walker thread. HotSpot asks here whether the referent is marked yet, so its answer depends on the
 * order of marking. We list the reference anyway and ask when marking is over, which changes no outcome.
 */
final class ThreadDiscoverer implements ReferenceProcessing.Discoverer {
    /** What a drain does with the references that it meets. */
    enum Mode {
        /** Discovers, and puts off what is held only softly or for the finalizer thread. */
        MARKING,
        /** Discovers, and traces those at once. */
        MARKING_THROUGH,
        DISCOVERY_OFF,
        /** Beyond the live set: follows soft references and lists the others. */
        DEAD_SOFT,
        /** Beyond the live set: follows soft and weak references and lists the others. */
        DEAD_WEAK,
        /** Beyond the live set: follows all. */
        DEAD_PHANTOM
    }

    private static final ClassLoader AGENT_LOADER = ThreadDiscoverer.class.getClassLoader();

    final DiscoveredLists lists;

    /** Changed only between drains. */
    Mode mode;

    private final GcModel gc;
    private final @Nullable Verdicts verdicts;
    private final Predicate<Object> span;
    private final Met met = new Met();

    /** Without {@code verdicts}, it serves a census after a full GC, and lists only what can add to the live set. */
    ThreadDiscoverer(GcModel gc, Mode mode, HandleStore store, @Nullable Verdicts verdicts) {
        this.gc = gc;
        this.mode = mode;
        this.span = gc.span().newTest();
        this.lists = new DiscoveredLists(store);
        this.verdicts = verdicts;
    }

    @Override
    public @Nullable Object discover(Reference<?> reference) {
        Kind kind = Kind.of(reference);
        return switch (mode) {
            case MARKING, MARKING_THROUGH ->
                matters(reference, kind) ? apply(reference, kind, gc.registersReferences()) : null;
            case DISCOVERY_OFF -> apply(reference, kind, false);
            case DEAD_SOFT -> followUpTo(Kind.SOFT, reference, kind);
            case DEAD_WEAK -> followUpTo(Kind.WEAK, reference, kind);
            case DEAD_PHANTOM -> followUpTo(Kind.OTHER, reference, kind);
        };
    }

    /**
     * A weak or phantom reference keeps nothing, so it matters only to a report, and then only if it is the host's. The
     * referents of the others are not even read, which leaves a concurrent GC free to clear them.
     */
    private boolean matters(Reference<?> reference, Kind kind) {
        boolean mayKeep = !(kind == Kind.WEAK || kind == Kind.PHANTOM) || !gc.registersReferences();
        return mayKeep || (verdicts != null && reference.getClass().getClassLoader() != AGENT_LOADER);
    }

    private @Nullable Object apply(Reference<?> reference, Kind kind, boolean discovering) {
        Object referent = ReferenceFields.referent(reference);
        met.read(reference, kind, referent, span);
        Rule rule = gc.discovery().decide(met, discovering);
        if (rule == Rule.DISCOVERED) {
            if (verdicts != null || kind != Kind.SOFT) {
                lists.of(kind).add(reference);
            }
            return null;
        }
        if (rule == Rule.SOFT_POLICY && mode == Mode.MARKING) {
            lists.keptSoft.add(reference);
            return null;
        }
        if (verdicts != null) {
            Outcome outcome = rule == Rule.NOT_ACTIVE ? Outcome.INACTIVE : Outcome.KEPT;
            verdicts.record(reference, kind, referent == null ? null : referent.getClass(), rule, outcome);
        }
        if (rule == Rule.NOT_ACTIVE && referent != null && kind == Kind.FINAL && mode == Mode.MARKING) {
            lists.backlog.add(reference);
            return null;
        }
        return referent;
    }

    private @Nullable Object followUpTo(Kind weakest, Reference<?> reference, Kind kind) {
        if (kind.compareTo(weakest) <= 0) {
            return ReferenceFields.referent(reference);
        }
        lists.of(kind).add(reference);
        return null;
    }

    /** The reference in hand. One is reused, since garbage from a walk would hasten the host's next GC. */
    private static final class Met implements Candidate {
        private Kind kind = Kind.OTHER;
        private boolean hasReferent;
        private boolean hasNext;
        private boolean inSpan;
        private boolean referentInSpan;
        private long timestamp;

        void read(Reference<?> reference, Kind kind, @Nullable Object referent, Predicate<Object> span) {
            if (this.kind != kind) { // Spares the GC's write barrier.
                this.kind = kind;
            }
            hasReferent = referent != null;
            hasNext = ReferenceFields.hasNext(reference);
            inSpan = span.test(reference);
            referentInSpan = referent != null && span.test(referent);
            timestamp = reference instanceof SoftReference<?> soft ? ReferenceFields.timestamp(soft) : 0;
        }

        @Override
        public Kind kind() {
            return kind;
        }

        @Override
        public boolean hasReferent() {
            return hasReferent;
        }

        @Override
        public boolean hasNext() {
            return hasNext;
        }

        @Override
        public boolean inSpan() {
            return inSpan;
        }

        @Override
        public boolean referentInSpan() {
            return referentInSpan;
        }

        /** What a GC does not collect survives it. Marks are consulted later. */
        @Override
        public boolean referentAlive() {
            return !referentInSpan;
        }

        @Override
        public long timestamp() {
            return timestamp;
        }

        /** A walk offers each reference once, and a full GC abandons the lists of a concurrent one. */
        @Override
        public boolean onList() {
            return false;
        }
    }
}
