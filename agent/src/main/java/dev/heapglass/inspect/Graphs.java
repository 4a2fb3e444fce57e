package dev.heapglass.inspect;

import dev.heapglass.base.AgentThread;
import dev.heapglass.base.MemoryBudget;
import dev.heapglass.base.Progress;
import dev.heapglass.base.Refusal;
import dev.heapglass.graph.Probe;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the last graph, so that ids stay valid while a user drills down, and frees it when nobody has asked for it for a
 * while. A graph is lent to readers and never freed under one: that would crash the host.
 * Readers are jobs, so they run one at a time, within the budget, and can be cancelled.
 */
public final class Graphs implements AutoCloseable {
    public static final Duration DEFAULT_KEEP = Duration.ofMinutes(5);

    private final Inspector inspector;
    private final Jobs jobs;
    private final GraphWalk walk;
    private final Duration keep;
    private @Nullable Loan current;
    private @Nullable Thread timer;
    private long lastId;
    private boolean closed;

    /** A graph with its readers. Guarded by the {@code Graphs}. */
    private static final class Loan {
        final KeptGraph graph;
        long usedNanos = System.nanoTime();
        int readers;

        Loan(KeptGraph graph) {
            this.graph = graph;
        }
    }

    private record Job(Set<Probe> probes) {
        @Override
        public String toString() {
            return "graph";
        }
    }

    /** The key of one reader's job, equal to no other. */
    private static final class ReaderJob {
        @Override
        public String toString() {
            return "reading the graph";
        }
    }

    public Graphs(Inspector inspector, Duration keep) {
        this.inspector = inspector;
        this.jobs = inspector.jobs();
        this.walk = new GraphWalk(inspector);
        this.keep = keep;
    }

    /** How long a graph outlives its last use. */
    public Duration keep() {
        return keep;
    }

    /** As {@link #read(boolean, Set, Function)}, with no further probes. */
    public <T> T read(boolean fresh, Function<KeptGraph, T> reader) throws InterruptedException {
        return read(fresh, Set.of(), reader);
    }

    /**
     * Lends out a graph that has the notes of {@code probes}. What {@code reader} returns must not refer to its memory.
     *
     * @param fresh whether its walk must start after this call does; if not, it may be as old as {@link #keep}
     */
    public <T> T read(boolean fresh, Set<Probe> probes, Function<KeptGraph, T> reader) throws InterruptedException {
        long oldestNanos = System.nanoTime() - (fresh ? 0 : keep.toNanos());
        Predicate<KeptGraph> suits = graph -> graph.startNanos() - oldestNanos >= 0
                && graph.analysis().graph().probes().containsAll(probes);
        while (true) {
            if (!peek(suits::test).orElse(false)) {
                jobs.run(new Job(probes), progress -> build(probes, suits, progress));
            }
            Optional<T> answer = lend(suits, reader);
            if (answer.isPresent()) {
                return answer.get();
            }
        }
    }

    /** Lends out the graph that has the object with this id, and gives the object's own number in it. Never walks. */
    public <T> T readObject(long id, BiFunction<KeptGraph, Integer, T> reader) throws InterruptedException {
        Predicate<KeptGraph> has = graph -> id > graph.idBase()
                && id - graph.idBase() < graph.analysis().graph().size();
        if (!peek(has::test).orElse(false)) {
            throw unknown(id);
        }
        return lend(has, graph -> reader.apply(graph, (int) (id - graph.idBase())))
                .orElseThrow(() -> unknown(id));
    }

    /** Looks at the kept graph, if there is one, without extending its life. {@code reader} must be quick. */
    public synchronized <T> Optional<T> peek(Function<KeptGraph, T> reader) {
        return Optional.ofNullable(current).map(loan -> reader.apply(loan.graph));
    }

    /** Frees the kept graph as soon as its readers are done. Returns false if there is none. */
    public synchronized boolean drop() {
        Loan dropped = current;
        current = null;
        notifyAll();
        if (dropped != null && dropped.readers == 0) {
            dropped.graph.analysis().close();
        }
        return dropped != null;
    }

    private synchronized Refusal unknown(long id) {
        return id > lastId || id <= 0
                ? new Refusal(
                        Refusal.Kind.NOT_FOUND,
                        "no object has the id " + id + "; ids come from /dominators, /paths and /suspects")
                : new Refusal(
                        Refusal.Kind.GONE,
                        "the id " + id
                                + " has expired: its graph was replaced by a newer one, or freed (a graph is kept for "
                                + keep.toSeconds()
                                + " s after its last use); get a new id from /dominators, /paths or /suspects");
    }

    /** Returns whether it had to walk. */
    private boolean build(Set<Probe> probes, Predicate<KeptGraph> suits, Progress progress) {
        if (peek(suits::test).orElse(false)) {
            return false;
        }
        long objects = walk.estimate(peek(KeptGraph::nativeBytes).orElse(0L), progress);
        // Two graphs at once would double the peak.
        drop();
        install(walk.build(objects, probes, lastId(), progress));
        return true;
    }

    private synchronized long lastId() {
        return lastId;
    }

    private synchronized void install(KeptGraph graph) {
        drop();
        current = new Loan(graph);
        lastId = graph.idBase() + graph.analysis().graph().size() - 1;
        if (closed) {
            drop();
            throw new CancellationException("heapglass is stopping");
        } else if (timer == null) {
            Thread thread = new AgentThread("graph-expiry", this::expire);
            thread.start();
            timer = thread;
        }
    }

    private synchronized @Nullable Loan borrow(Predicate<KeptGraph> suits) {
        if (current == null || !suits.test(current.graph)) {
            return null;
        }
        current.readers++;
        return current;
    }

    /** Empty if the kept graph does not suit when the reader's turn comes. */
    private <T> Optional<T> lend(Predicate<KeptGraph> suits, Function<KeptGraph, T> reader)
            throws InterruptedException {
        return jobs.run(new ReaderJob(), progress -> {
            MemoryBudget budget = inspector.budget().forNextJob();
            Loan loan = borrow(suits);
            if (loan == null) {
                return Optional.empty();
            }
            try {
                return Optional.of(progress.during(() -> reader.apply(loan.graph)));
            } finally {
                giveBack(loan);
                budget.giveAllHeap();
            }
        });
    }

    private synchronized void giveBack(Loan loan) {
        loan.usedNanos = System.nanoTime();
        if (--loan.readers == 0 && loan != current) {
            loan.graph.analysis().close();
        }
    }

    private synchronized void expire() {
        try {
            while (current != null) {
                long leftNanos = keep.toNanos() - (current.readers > 0 ? 0 : System.nanoTime() - current.usedNanos);
                if (leftNanos > 0) {
                    TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
                } else {
                    drop();
                }
            }
        } catch (InterruptedException e) {
            drop();
        } finally {
            timer = null;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        drop();
    }
}
