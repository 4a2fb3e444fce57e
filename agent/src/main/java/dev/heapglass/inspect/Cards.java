package dev.heapglass.inspect;

import dev.heapglass.base.Refusal;
import dev.heapglass.cards.CardReport;
import dev.heapglass.cards.LogPage;
import dev.heapglass.cards.Simulation;
import dev.heapglass.cards.Totals;
import dev.heapglass.hotspot.Collector;
import dev.heapglass.jdk.DeclaredFields;
import dev.heapglass.jdk.Feature;
import dev.heapglass.stores.Packages;
import dev.heapglass.stores.StoreBridge;
import dev.heapglass.stores.StoreRewriting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Records the host's reference stores into a simulation of G1's card queue. There is one recording at a time. Callers
 * share it, each through a {@link Window}, and the bytecode is restored when the last window closes. Thread-safe.
 */
public final class Cards implements AutoCloseable {
    private final Inspector inspector;
    private volatile @Nullable Recording latest;

    /** Of recordings that have ended, with classes in which a loop was computing then. */
    private final List<StoreRewriting> unrestored = new ArrayList<>();

    private int windows;
    private boolean closed;

    /**
     * What was seen in one stretch of a recording.
     *
     * @param recording whether stores are still being recorded
     */
    public record Answer(
            Packages packages, boolean recording, CardReport report, StoreRewriting.Reach reach, LogPage log) {}

    /**
     * Which of the log's events to give.
     *
     * @param since the first {@code limit} after this sequence number; if empty, the newest
     */
    public record LogQuery(Optional<Long> since, int limit) {}

    /** @param earlier the totals of all recordings before this one */
    private record Recording(
            Packages packages, Simulation simulation, StoreRewriting rewriting, Simulation.Mark start, Totals earlier) {

        Answer answer(Simulation.Mark from, Simulation.Mark to, LogQuery query) {
            LogPage log = simulation.log(
                    query.since().orElse(from.lastSequence()),
                    query.limit(),
                    query.since().isEmpty());
            return new Answer(packages, simulation.isRunning(), simulation.report(from, to), rewriting.reach(), log);
        }
    }

    /** Costs nothing until a window is opened. */
    public Cards(Inspector inspector) {
        this.inspector = inspector;
    }

    /**
     * Joins the recording under way, or rewrites the packages and starts one.
     *
     * @param packages if empty, those being recorded, or else all application classes
     * @param force whether to rewrite a class even if that strands a running loop in the interpreter
     * @throws Refusal if other packages are being recorded, or this JVM's cards cannot be simulated
     */
    public synchronized Window open(Optional<Packages> packages, boolean force) {
        if (closed) {
            throw new CancellationException("heapglass is stopping");
        }
        Recording recording = latest;
        if (recording == null || windows == 0) {
            recording = start(packages.orElse(new Packages(List.of())), force, recording);
            latest = recording;
        } else if (packages.isPresent() && !packages.get().equals(recording.packages)) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "a recording of " + recording.packages + " is under way; leave out packages= to share it, or wait"
                            + " for its end (one started by cards= lasts until heapglass stops)");
        } else if (force && !recording.rewriting.reach().leftOut().isEmpty()) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "a recording that left out classes is under way; leave out force= to share it, or wait for its end");
        }
        Window window = new Window(recording, windows == 0 ? recording.start : recording.simulation.mark());
        windows++;
        return window;
    }

    /** The recording under way or the last one, from its start. */
    public Optional<Answer> latest(LogQuery query) {
        return Optional.ofNullable(latest).map(it -> it.answer(it.start, it.simulation.mark(), query));
    }

    /** The sum of all recordings, which never falls. Cheap, and starts nothing. */
    public Totals totals() {
        Recording recording = latest;
        return recording == null ? Totals.NONE : recording.earlier.plus(recording.simulation.totals());
    }

    public boolean isRecording() {
        Recording recording = latest;
        return recording != null && recording.simulation.isRunning();
    }

    /** Restores the bytecode, whatever windows are open. */
    @Override
    public synchronized void close() {
        unrestored.removeIf(StoreRewriting::restore);
        Recording recording = latest;
        if (recording != null && windows > 0 && !closed) {
            stop(recording.simulation, recording.rewriting);
        }
        closed = true;
    }

    private Recording start(Packages packages, boolean force, @Nullable Recording previous) {
        unrestored.removeIf(StoreRewriting::restore);
        Simulation simulation =
                newSimulation(previous == null ? 1 : previous.simulation.mark().lastSequence() + 1);
        StoreRewriting rewriting = null;
        try {
            rewriting = new StoreRewriting(inspector.instrumentation(), packages, simulation.sites());
            rewriting.rewriteLoadedClasses(force);
            return new Recording(packages, simulation, rewriting, simulation.start(), totals());
        } catch (RuntimeException | Error failure) {
            stop(simulation, rewriting);
            throw failure;
        }
    }

    private Simulation newSimulation(long firstSequence) {
        if (Collector.running() != Collector.G1) {
            throw new Refusal(
                    Refusal.Kind.INVALID,
                    "the card queue is G1's, and this JVM's collector is " + Collector.running()
                            + "; start it with -XX:+UseG1GC");
        }
        if (inspector.settings().portable()) {
            throw new Refusal(
                    Refusal.Kind.FORBIDDEN,
                    "the card queue needs G1's region table, and walker=portable forbids reading it; use walker=auto");
        }
        Feature.WALKS.require();
        Feature.GENERATIONS.require();
        DeclaredFields.require();
        StoreBridge.define(inspector.instrumentation());
        inspector.budget().measureRoom();
        return new Simulation(inspector.budget(), firstSequence);
    }

    private void stop(Simulation simulation, @Nullable StoreRewriting rewriting) {
        simulation.stop();
        if (rewriting != null && !rewriting.restore()) {
            unrestored.add(rewriting);
        }
        simulation.release();
    }

    /** One caller's share of a recording. For one thread. */
    public final class Window implements AutoCloseable {
        private final Recording recording;
        private final Simulation.Mark from;
        private Simulation.@Nullable Mark to;

        private Window(Recording recording, Simulation.Mark from) {
            this.recording = recording;
            this.from = from;
        }

        /** The number of the last event before this window opened. */
        public long openedAfter() {
            return from.lastSequence();
        }

        /** The classes that are not recorded because a loop was computing in them, with its method. */
        public Map<String, String> leftOut() {
            return recording.rewriting.reach().leftOut();
        }

        /** Up to {@code limit} of the events after {@code since}. */
        public LogPage log(long since, int limit) {
            return recording.simulation.log(since, limit, false);
        }

        /** What was seen while the window was open. */
        public Answer answer(LogQuery query) {
            return recording.answer(from, to == null ? recording.simulation.mark() : to, query);
        }

        @Override
        public void close() {
            synchronized (Cards.this) {
                if (to == null) {
                    if (--windows == 0 && !closed) {
                        stop(recording.simulation, recording.rewriting);
                    }
                    to = recording.simulation.mark();
                }
            }
        }
    }
}
