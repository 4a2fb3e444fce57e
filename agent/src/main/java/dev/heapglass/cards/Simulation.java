package dev.heapglass.cards;

import dev.heapglass.base.AgentThread;
import dev.heapglass.base.MemoryBudget;
import dev.heapglass.base.Refusal;
import dev.heapglass.hook.StoreHook;
import dev.heapglass.hotspot.Generations.Space;
import dev.heapglass.hotspot.VmStructures;
import dev.heapglass.jdk.Feature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The barrier and the model, run against the live G1. A thread of ours plays dirtied cards, thread exits, pauses and the
 * passing of time into the model. The host's threads never take this object's lock.
 */
public final class Simulation {
    /** The simulated refinement thread's speed. The real one's depends on what is in the cards. */
    private static final long REFINEMENT_NANOS_PER_CARD = 250;

    private static final int RING_ENTRIES = 1 << 18;
    private static final int CARDS_PER_STEP = 256;
    private static final long BUSY_POLL_NANOS = 1_000_000;
    private static final long IDLE_POLL_NANOS = 5_000_000;
    private static final long EXIT_POLL_NANOS = 50_000_000;

    private final Heap heap = runningHeap();
    private final Zones zones = Zones.running();
    private final ThreadNames names = new ThreadNames();
    private final Sites sites = new Sites(StoreHook.nextRecording());
    private final Mutators mutators = new Mutators(sites.recording());
    private final Thread player = new AgentThread("cards", this::playUntilStopped);
    private final CardTable table;
    private final CardRing ring;
    private final CardLog log;
    private final CardModel model;
    private final CardRing.Reader toModel;
    private final Barrier barrier;
    private final BarrierHook hook;
    private Totals ofEndedThreads = Totals.NONE;
    private long playedAt = System.nanoTime();
    private long exitsSeenAt = playedAt;
    private @Nullable Mark end;

    /** The counters at one moment. */
    public static final class Mark {
        final long nanos = System.nanoTime();
        final Totals totals;
        final int collections;
        final long[] cardsBySite;
        final long[] cardsByRegion;
        final Space[] kinds;
        final long lastSequence;

        private Mark(Totals totals, CardModel model, CardLog log, Heap heap) {
            this.totals = totals;
            collections = model.collections();
            cardsBySite = model.cardsBySite();
            cardsByRegion = model.cardsByRegion();
            lastSequence = log.next() - 1;
            kinds = new Space[heap.regionCount()];
            Arrays.setAll(kinds, region -> heap.spaceAt(heap.start() + ((long) region << heap.regionShift())));
        }

        /** The number of the last event before this moment. */
        public long lastSequence() {
            return lastSequence;
        }
    }

    /**
     * Only under G1, and once {@link StoreHook} is in the bootstrap loader.
     *
     * @throws Refusal if G1's regions cannot be read, or the budget cannot spare the card table
     */
    public Simulation(MemoryBudget budget, long firstSequence) {
        if (heap.cardCount() > Integer.MAX_VALUE) {
            throw new Refusal(Refusal.Kind.INVALID, "this heap has over 2^31 cards, more than can be simulated");
        }
        budget.requireNative(heap.cardCount() + CardRing.bytes(RING_ENTRIES));
        table = new CardTable(budget, heap.cardCount());
        ring = new CardRing(budget, RING_ENTRIES, Mutators.MAX_THREADS);
        log = new CardLog(firstSequence);
        model = new CardModel(heap, table, zones, log);
        toModel = model::enqueue;
        barrier = new Barrier(table, ring);
        hook = BarrierHook.linked(barrier, sites, mutators);
    }

    /** Tries the tables first: a failure in a static initialiser would have no message the second time. */
    private static Heap runningHeap() {
        String mismatch = VmStructures.running().mismatch();
        if (mismatch != null) {
            throw new Refusal(Refusal.Kind.INVALID, "G1's region table cannot be read in this JVM: " + mismatch);
        }
        Feature.GENERATIONS.require();
        return RunningHeap.INSTANCE;
    }

    /** Where the rewriter registers the stores that it finds. */
    public Sites sites() {
        return sites;
    }

    /** Takes the stores of rewritten code from now on, and returns that moment. */
    public Mark start() {
        Mark start = mark();
        player.start();
        StoreHook.activate(hook);
        return start;
    }

    public synchronized boolean isRunning() {
        return end == null;
    }

    /** The present, with the model caught up; after {@link #stop}, the end. */
    public synchronized Mark mark() {
        if (end != null) {
            return end;
        }
        playAll();
        return new Mark(totals(), model, log, heap);
    }

    public CardReport report(Mark from, Mark to) {
        return Reports.between(from, to, heap, zones, sites);
    }

    /** Since the start. Costs a pass over the threads, and may lag by a few milliseconds. */
    public synchronized Totals totals() {
        if (end != null) {
            return end.totals;
        }
        long lost = hook.failures() + mutators.turnedAway() + ring.abandoned();
        Totals totals = ofEndedThreads.plus(new Totals(0, 0, 0, 0, model.enqueued(), lost));
        for (Mutator thread : mutators.all()) {
            totals = totals.plus(thread.totals());
        }
        return totals;
    }

    /**
     * Up to {@code limit} of the events after {@code since}.
     *
     * @param newest whether to skip to the last of them; those skipped do not count as lost
     */
    public LogPage log(long since, int limit, boolean newest) {
        List<CardLog.Raw> events = new ArrayList<>();
        Map<Integer, String> threads;
        long first;
        long lost;
        synchronized (this) {
            long wanted = Math.max(Math.min(since, log.next() - 1) + 1, newest ? log.next() - limit : 0);
            first = Math.max(wanted, log.oldest());
            lost = newest ? 0 : first - wanted;
            for (long sequence = first; sequence < log.next() && events.size() < limit; sequence++) {
                events.add(log.get(sequence));
            }
            threads = events.isEmpty() ? Map.of() : names.with(mutators.all());
        }
        return new LogPage(
                events.stream().map(event -> describe(event, threads)).toList(), lost, first + events.size() - 1);
    }

    /** Takes no more stores, and ends our thread. Reports and the log stay readable. */
    public void stop() {
        StoreHook.activate(null);
        barrier.close();
        synchronized (this) {
            end = mark();
        }
        LockSupport.unpark(player);
        try {
            player.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * Frees the native memory, and the sites that enqueued nothing. Call it once, after {@link #stop} and after a
     * safepoint, such as that of restoring the bytecode. If a thread is held inside the barrier, by a debugger for one,
     * the memory is left to it.
     */
    public void release() {
        long[] cards = mark().cardsBySite;
        sites.retain(index -> index < cards.length && cards[index] > 0);
        for (int attempt = 0; attempt < 1000; attempt++) {
            if (mutators.all().stream().allMatch(thread -> thread.inside == 0)) {
                table.close();
                ring.close();
                return;
            }
            LockSupport.parkNanos(BUSY_POLL_NANOS);
        }
    }

    private LogPage.Entry describe(CardLog.Raw event, Map<Integer, String> threads) {
        boolean dirtied = event.event() == CardLog.Event.DIRTIED;
        Site site = dirtied ? sites.get(event.second()) : null;
        return new LogPage.Entry(
                event.sequence(),
                event.event(),
                threads.getOrDefault(event.thread(), "?"),
                event.first(),
                event.second(),
                dirtied ? heap.regionOfCard(event.first()) : -1,
                site == null ? null : CardReport.Source.of(site));
    }

    private void playUntilStopped() {
        while (true) {
            long cards;
            synchronized (this) {
                if (end != null) {
                    return;
                }
                cards = System.nanoTime() - exitsSeenAt > EXIT_POLL_NANOS ? playAll() : play();
            }
            if (cards < RING_ENTRIES / 4) {
                LockSupport.parkNanos(cards == 0 ? IDLE_POLL_NANOS : BUSY_POLL_NANOS);
            }
        }
    }

    /** Plays thread exits too. A thread's last cards are in the ring by the time that it is seen to have ended. */
    private long playAll() {
        List<Mutator> ended = mutators.all();
        ended.removeIf(thread -> !thread.hasExited());
        long cards = play();
        for (Mutator thread : ended) {
            model.threadExited(thread.number);
            names.ended(thread);
            ofEndedThreads = ofEndedThreads.plus(thread.totals());
            mutators.remove(thread);
        }
        exitsSeenAt = playedAt;
        return cards;
    }

    /** Plays the cards that wait in the ring, with the time since the last call spread evenly between them. */
    private synchronized long play() {
        int collections = heap.collections();
        long steps = ring.backlog() / CARDS_PER_STEP + 1;
        long now = System.nanoTime();
        long refinable = (now - playedAt) / REFINEMENT_NANOS_PER_CARD;
        playedAt = now;
        long cards = 0;
        for (long step = 0; step < steps; step++) {
            int drained = ring.drain(CARDS_PER_STEP, toModel);
            model.runRefinement(refinable / steps);
            cards += drained;
            if (drained < CARDS_PER_STEP) {
                break;
            }
        }
        model.collectUpTo(collections);
        return cards;
    }
}
