package dev.heapglass.cards;

import dev.heapglass.cards.CardLog.Event;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything behind the barrier: the queues, the refinement thread and the pauses. Deterministic, and not thread-safe. */
final class CardModel {
    /** Further threads use the shared queue, which bounds the buffers. */
    static final int MAX_THREAD_QUEUES = 1024;

    private final Heap heap;
    private final CardTable table;
    private final Zones zones;
    private final CardLog log;
    private final CardClosure clean = this::clean;
    private final DirtyCardQueueSet set;
    private final Map<Integer, DirtyCardQueue> queues = new LinkedHashMap<>();
    private final long[] cardsByRegion;
    private long[] cardsBySite = new long[0];
    private long enqueued;
    private int collections;

    /** The cards' worth of time that the refinement thread has put into the oldest completed buffer. */
    private long refinementCredit;

    /** Cards come in runs from one thread. */
    private int lastThread;

    private @Nullable DirtyCardQueue lastQueue;

    CardModel(Heap heap, CardTable table, Zones zones, CardLog log) {
        this.heap = heap;
        this.table = table;
        this.zones = zones;
        this.log = log;
        this.set = new DirtyCardQueueSet(zones, clean, log);
        this.cardsByRegion = new long[heap.regionCount()];
        this.collections = heap.collections();
    }

    /** Takes a card that the barrier dirtied when the GC count was {@code dirtiedAt}. */
    void enqueue(int thread, int card, int site, int dirtiedAt) {
        collectUpTo(dirtiedAt);
        if (dirtiedAt == collections) {
            queueOf(thread).enqueue(thread, card);
        } else {
            // A pause came between the barrier's mark and its report, and has dealt with the card.
            table.clean(card, dirtiedAt);
        }
        log.add(Event.DIRTIED, thread, card, site);
        if (site >= cardsBySite.length) {
            cardsBySite = Arrays.copyOf(cardsBySite, site + site / 2 + 1);
        }
        cardsBySite[site]++;
        cardsByRegion[heap.regionOfCard(card)]++;
        enqueued++;
    }

    void threadExited(int thread) {
        DirtyCardQueue queue = queues.remove(thread);
        if (queue != null) {
            queue.flush(thread);
        }
        lastQueue = null;
    }

    /** Lets the time pass in which the refinement thread can refine {@code cards}. Idle time is not saved up. */
    void runRefinement(long cards) {
        refinementCredit += cards;
        while (set.completedBuffers() > zones.green() && refinementCredit >= set.nextBufferCards()) {
            refinementCredit -= set.refineOldest(CardLog.REFINEMENT_THREAD, clean);
        }
        if (set.completedBuffers() <= zones.green()) {
            refinementCredit = 0;
        }
    }

    /** Runs the pauses that bring the GC count to {@code count}. Each leaves every queue empty and every card clean. */
    void collectUpTo(int count) {
        while (count - collections > 0) {
            if (refinementCredit > 0) {
                // The refinement thread is part way through a buffer, and yields to the safepoint.
                set.refineOldest(CardLog.REFINEMENT_THREAD, card -> clean(card) && --refinementCredit > 0);
            }
            int cards = set.consumeAll(clean);
            for (DirtyCardQueue queue : queues.values()) {
                cards += queue.consume(clean);
            }
            log.add(Event.GC, CardLog.VM_THREAD, cards, ++collections);
        }
    }

    long enqueued() {
        return enqueued;
    }

    int collections() {
        return collections;
    }

    long[] cardsBySite() {
        return cardsBySite.clone();
    }

    long[] cardsByRegion() {
        return cardsByRegion.clone();
    }

    private DirtyCardQueue queueOf(int thread) {
        if (lastQueue == null || thread != lastThread) {
            DirtyCardQueue queue = queues.get(thread);
            if (queue == null && queues.size() < MAX_THREAD_QUEUES) {
                queue = new DirtyCardQueue(set);
                queues.put(thread, queue);
            }
            lastThread = thread;
            lastQueue = queue == null ? set.shared() : queue;
        }
        return lastQueue;
    }

    private boolean clean(int card) {
        table.clean(card, collections);
        return true;
    }
}
