package dev.heapglass.cards;

import dev.heapglass.base.Budgets;
import dev.heapglass.base.MemoryBudget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** A made-up heap with the barrier and the model on it: 15 old regions of 1 MB, then eden. */
final class Script implements Heap, AutoCloseable {
    static final long START = 1L << 30;
    static final long EDEN = START + (15L << 20);
    static final int OLD_CARDS = 15 << 11;
    static final int SITE = 7;

    private final MemoryBudget budget = Budgets.ample();
    private final Map<Integer, StoreCounters> threads = new HashMap<>();
    private long read;

    final CardTable table = new CardTable(budget, cardCount());
    final CardRing ring = new CardRing(budget, 1024, 24);
    final CardLog log = new CardLog(0);
    final Barrier barrier = new Barrier(table, ring);
    final CardModel model;
    int collections;

    Script(Zones zones) {
        model = new CardModel(this, table, zones, log);
    }

    static long addressOfCard(int card) {
        return START + 512L * card;
    }

    StoreCounters thread(int number) {
        StoreCounters thread = threads.computeIfAbsent(number, StoreCounters::new);
        thread.collections = collections;
        return thread;
    }

    /** Stores a young object once into each of {@code count} cards, and lets the model keep up. */
    void dirty(int thread, int firstCard, int count) {
        for (int card = firstCard; card < firstCard + count; card++) {
            store(thread(thread), addressOfCard(card), EDEN);
            drain();
        }
    }

    void store(StoreCounters thread, long slot, long value) {
        barrier.store(this, thread, slot, 0, value, SITE);
    }

    void drain() {
        ring.drain(Integer.MAX_VALUE, model::enqueue);
    }

    void collect() {
        drain();
        model.collectUpTo(++collections);
    }

    Totals totals() {
        return threads.values().stream()
                .map(StoreCounters::totals)
                .reduce(new Totals(0, 0, 0, 0, model.enqueued(), 0), Totals::plus);
    }

    /** The events since the last call, as "EVENT thread first second". */
    List<String> newEvents() {
        long from = Math.max(read, log.oldest());
        read = log.next();
        return LongStream.range(from, read)
                .mapToObj(log::get)
                .map(event -> event.event() + " " + event.thread() + " " + event.first() + " " + event.second())
                .toList();
    }

    @Override
    public long start() {
        return START;
    }

    @Override
    public int regionCount() {
        return 16;
    }

    @Override
    public int regionShift() {
        return 20;
    }

    @Override
    public int cardShift() {
        return 9;
    }

    @Override
    public int collections() {
        return collections;
    }

    @Override
    public boolean isYoung(long object) {
        return spaceAt(object).isYoung();
    }

    @Override
    public Space spaceAt(long address) {
        return address >= EDEN ? Space.EDEN : Space.OLD;
    }

    @Override
    public void close() {
        table.close();
        ring.close();
    }
}
