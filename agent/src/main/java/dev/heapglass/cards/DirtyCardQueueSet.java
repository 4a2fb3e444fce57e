package dev.heapglass.cards;

import dev.heapglass.cards.CardLog.Event;
import java.util.ArrayDeque;
import java.util.Deque;

/** JDK 7's {@code DirtyCardQueueSet}: the completed buffers, oldest first, the free ones, and the shared queue. */
final class DirtyCardQueueSet {
    private static final int MAX_FREE_BUFFERS = 64;

    private final Zones zones;
    private final CardClosure mutatorClosure;
    private final CardLog log;
    private final Deque<CardBuffer> completed = new ArrayDeque<>();
    private final Deque<CardBuffer> free = new ArrayDeque<>();
    private final DirtyCardQueue shared = new DirtyCardQueue(this);

    DirtyCardQueueSet(Zones zones, CardClosure mutatorClosure, CardLog log) {
        this.zones = zones;
        this.mutatorClosure = mutatorClosure;
        this.log = log;
    }

    /** The queue of threads that have none of their own. */
    DirtyCardQueue shared() {
        return shared;
    }

    int completedBuffers() {
        return completed.size();
    }

    /** The number of cards in the oldest completed buffer. */
    int nextBufferCards() {
        return completed.element().size();
    }

    CardBuffer allocate() {
        return free.isEmpty() ? new CardBuffer(zones.bufferCards()) : free.pop();
    }

    /**
     * {@code process_or_enqueue_complete_buffer}: in the red zone the thread refines its own buffer. Returns whether
     * that emptied it, so that the thread may use it again.
     */
    boolean processOrEnqueue(int thread, CardBuffer buffer) {
        if (completed.size() >= zones.red()) {
            int refined = buffer.consume(mutatorClosure);
            log.add(Event.REFINED, thread, refined, buffer.size());
            if (buffer.size() == 0) {
                return true;
            }
        }
        completed.add(buffer);
        log.add(Event.COMPLETED, thread, buffer.size(), completed.size());
        return false;
    }

    void flush(int thread, CardBuffer buffer) {
        if (requeueOrFree(buffer)) {
            log.add(Event.FLUSHED, thread, buffer.size(), completed.size());
        }
    }

    /** {@code apply_closure_to_completed_buffer}: refines the oldest buffer. What the closure leaves goes to the tail. */
    int refineOldest(int thread, CardClosure closure) {
        CardBuffer buffer = completed.remove();
        int refined = buffer.consume(closure);
        log.add(Event.REFINED, thread, refined, buffer.size());
        requeueOrFree(buffer);
        return refined;
    }

    /** At a pause: empties the completed list and the shared queue. The closure must not stop. */
    int consumeAll(CardClosure closure) {
        int cards = shared.consume(closure);
        while (!completed.isEmpty()) {
            CardBuffer buffer = completed.remove();
            cards += buffer.consume(closure);
            requeueOrFree(buffer);
        }
        return cards;
    }

    private boolean requeueOrFree(CardBuffer buffer) {
        if (buffer.size() > 0) {
            completed.add(buffer);
        } else if (free.size() < MAX_FREE_BUFFERS) {
            free.push(buffer);
        }
        return buffer.size() > 0;
    }
}
