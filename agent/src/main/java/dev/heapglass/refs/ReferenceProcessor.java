package dev.heapglass.refs;

import dev.heapglass.handles.HandleStore;
import dev.heapglass.refs.Marking.Traced;
import dev.heapglass.refs.ThreadDiscoverer.Mode;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * HotSpot's {@code process_discovered_references} for one walk, with the marks of that walk in place of the GC's.
 * Nothing is cleared: a reference that the GC would clear is one whose referent we do not trace.
 */
final class ReferenceProcessor implements ReferenceProcessing {
    /** Each level of soft references behind soft references costs a drain, so deeper chains are traced in one go. */
    private static final int SOFT_LEVELS = 16;

    private final GcModel gc;
    private final Mode discovering;
    private final @Nullable Function<HandleStore, Verdicts> listeners;
    private final List<ThreadDiscoverer> discoverers = new ArrayList<>();

    /** What the threads have listed and no phase has settled. */
    private DiscoveredLists open;

    /** What the phases would clear. */
    private DiscoveredLists cleared;

    private HandleStore store;

    private final Map<WeakRetention, Traced> held = new EnumMap<>(WeakRetention.class);

    /** The first walker thread's, which is ours while the threads rest. */
    private @Nullable Verdicts verdicts;

    private boolean settled;

    /**
     * A processor whose walk starts in one of the two marking modes.
     *
     * @param listeners makes a listener for each walker thread; null if only the live set is wanted
     */
    @SuppressWarnings("NullAway.Init") // The lists come with the first discoverer, which precedes all other use.
    ReferenceProcessor(GcModel gc, Mode discovering, @Nullable Function<HandleStore, Verdicts> listeners) {
        this.gc = gc;
        this.discovering = discovering;
        this.listeners = listeners;
    }

    @Override
    public synchronized Discoverer newDiscoverer(HandleStore handles) {
        Verdicts listener = listeners == null ? null : listeners.apply(handles);
        if (discoverers.isEmpty()) {
            verdicts = listener;
            store = handles;
            open = new DiscoveredLists(handles);
            cleared = new DiscoveredLists(handles);
        }
        ThreadDiscoverer discoverer = new ThreadDiscoverer(gc, discovering, handles, listener);
        discoverers.add(discoverer);
        return discoverer;
    }

    @Override
    public void process(Marking marking) {
        Scavenged scavenged = gc.scavenged();
        if (scavenged != null && !scavenged.pending().get().isEmpty()) {
            scavenged.pending().get().forEach(reference -> marking.keepAlive(reference, reference));
            marking.drain(Reachability.STRONG);
        }
        gather();
        traceKeptSoft(marking, WeakRetention.SOFT_KEPT);
        if (keepAlive(marking, open.backlog)) {
            markFrom(marking, WeakRetention.FINALIZER_QUEUED);
        }
        // To the full GC that follows it, what a young GC has queued for finalization is a backlog like any other.
        if (scavenged != null && settleUpToFinal(marking, scavenged.settled())) {
            markFrom(marking, WeakRetention.FINALIZER_NEXT);
        }
        Predicate<Object> strong =
                gc.discoversBehindFinalizers() && verdicts != null ? marking.markedSoFar() : marking::isMarked;
        dropLivePhantoms(strong);
        if (settleUpToFinal(marking, ReferenceProcessor::any)) {
            traceFinalizable(marking, strong);
        }
        settlePhantoms(marking);
        settled = true;
    }

    @Override
    public void measureDead(Marking marking) {
        if (listeners != null) {
            traceCleared(marking, Kind.SOFT, WeakRetention.SOFT_CLEARED, Mode.DEAD_SOFT);
            traceCleared(marking, Kind.WEAK, WeakRetention.WEAK_CLEARED, Mode.DEAD_WEAK);
            traceCleared(marking, Kind.PHANTOM, WeakRetention.PHANTOM_CLEARED, Mode.DEAD_PHANTOM);
        }
    }

    boolean isSettled() {
        return settled;
    }

    Map<WeakRetention, Traced> held() {
        return new EnumMap<>(held);
    }

    /** Marks with discovery on, from what is queued and from the soft references found on the way. */
    private void markFrom(Marking marking, WeakRetention how) {
        drain(marking, how, discovering);
        traceKeptSoft(marking, how);
    }

    /** A level is judged whole before any of it is traced, so that no rule depends on the order of a list. */
    private void traceKeptSoft(Marking marking, WeakRetention how) {
        for (int level = 1; !open.keptSoft.isEmpty(); level++) {
            open.keptSoft.retain(
                    marking::isMarked, kept(Kind.SOFT, Rule.REFERENT_ALIVE), (reference, referent, type) -> {
                        record(reference, Kind.SOFT, type, Rule.SOFT_POLICY, Outcome.KEPT);
                        marking.keepAlive(reference, referent);
                        return false;
                    });
            drain(marking, how, verdicts != null && level < SOFT_LEVELS ? Mode.MARKING : Mode.MARKING_THROUGH);
        }
    }

    /** Settles soft, weak and final references by the same marks. Says whether it queued objects to finalize. */
    private boolean settleUpToFinal(Marking marking, BiPredicate<Reference<?>, Object> which) {
        clearDead(Kind.SOFT, marking::isMarked, which);
        clearDead(Kind.WEAK, marking::isMarked, which);
        return keepAlive(marking, takeDead(Kind.FINAL, marking::isMarked, which, Outcome.FINALIZED));
    }

    private void traceFinalizable(Marking marking, Predicate<Object> strong) {
        if (gc.discoversBehindFinalizers()) {
            markFrom(marking, WeakRetention.FINALIZER_NEXT);
            clearDead(Kind.SOFT, strong, ReferenceProcessor::any);
            clearDead(Kind.WEAK, strong, ReferenceProcessor::any);
            dropLivePhantoms(strong);
        } else {
            drain(marking, WeakRetention.FINALIZER_NEXT, Mode.DISCOVERY_OFF);
        }
    }

    /** Tells the phantoms that need not have been discovered from those that a finalizer will save. */
    private void dropLivePhantoms(Predicate<Object> strong) {
        open.of(Kind.PHANTOM)
                .retain(strong, kept(Kind.PHANTOM, Rule.REFERENT_ALIVE), (reference, referent, type) -> true);
    }

    /** The last phase clears each dead referent or, by JDK 7's rules, keeps it and its closure alive. */
    private void settlePhantoms(Marking marking) {
        boolean clears = !gc.discovery().jdk7();
        ReferenceList phantoms = open.of(Kind.PHANTOM);
        phantoms.retain(marking::isMarked, kept(Kind.PHANTOM, Rule.DISCOVERED), (reference, referent, type) -> {
            record(reference, Kind.PHANTOM, type, Rule.DISCOVERED, clears ? Outcome.CLEARED : Outcome.KEPT);
            return true;
        });
        if (clears) {
            phantoms.moveTo(cleared.of(Kind.PHANTOM));
        } else if (keepAlive(marking, phantoms)) {
            drain(marking, WeakRetention.PHANTOM_KEPT, Mode.DISCOVERY_OFF);
        }
    }

    private void clearDead(Kind kind, Predicate<Object> alive, BiPredicate<Reference<?>, Object> which) {
        takeDead(kind, alive, which, Outcome.CLEARED).moveTo(cleared.of(kind));
    }

    /** Settles the open references of one kind that {@code which} accepts, and returns those with dead referents. */
    private ReferenceList takeDead(
            Kind kind, Predicate<Object> alive, BiPredicate<Reference<?>, Object> which, Outcome ifDead) {
        ReferenceList taken = new ReferenceList(store);
        open.of(kind).moveTo(taken);
        taken.retain(alive, kept(kind, Rule.REFERENT_ALIVE), (reference, referent, type) -> {
            if (!which.test(reference, referent)) {
                discoverers.get(0).lists.of(kind).add(reference);
                return false;
            }
            record(reference, kind, type, Rule.DISCOVERED, ifDead);
            return true;
        });
        gather();
        return taken;
    }

    private void traceCleared(Marking marking, Kind kind, WeakRetention how, Mode mode) {
        open.of(kind).moveTo(cleared.of(kind));
        if (keepAlive(marking, cleared.of(kind))) {
            drain(marking, how, mode);
        }
    }

    /** Empties {@code list} into the walk's queue, and says whether there was anything in it. */
    private static boolean keepAlive(Marking marking, ReferenceList list) {
        boolean any = !list.isEmpty();
        list.drainTo(marking::keepAlive);
        return any;
    }

    private void drain(Marking marking, WeakRetention how, Mode mode) {
        discoverers.forEach(discoverer -> discoverer.mode = mode);
        held.merge(how, marking.drain(how.hold()), Traced::plus);
        gather();
    }

    private void gather() {
        discoverers.forEach(discoverer -> discoverer.lists.moveTo(open));
    }

    @SuppressWarnings("UnusedVariable") // The signature is that of a filter.
    private static boolean any(Reference<?> reference, Object referent) {
        return true;
    }

    /** Records that a referent is alive. A reference that has lost its referent since it was listed is inactive. */
    private ReferenceList.Dropped kept(Kind kind, Rule rule) {
        return (reference, type) -> record(
                reference,
                kind,
                type,
                type == null ? Rule.NOT_ACTIVE : rule,
                type == null ? Outcome.INACTIVE : Outcome.KEPT);
    }

    private void record(Reference<?> reference, Kind kind, @Nullable Class<?> type, Rule rule, Outcome outcome) {
        if (verdicts != null) {
            verdicts.record(reference, kind, type, rule, outcome);
        }
    }
}
