package dev.heapglass.cards;

import static dev.heapglass.cards.Script.EDEN;
import static dev.heapglass.cards.Script.SITE;
import static dev.heapglass.cards.Script.addressOfCard;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** In the expected logs, thread -1 is the refinement thread and -2 the VM's. */
class CardModelTest {
    private static final Zones ZONES = new Zones(256, 1, 2);

    private final Script script = new Script(ZONES);

    @AfterEach
    void free() {
        script.close();
    }

    @Test
    void aScriptedRunGivesTheExactLog() {
        script.dirty(1, 0, 256);
        assertThat(script.newEvents()).as("a full buffer stays").isEqualTo(dirtied(1, 0, 256));

        script.dirty(1, 256, 1);
        assertThat(script.newEvents())
                .as("the 257th hands over")
                .containsExactly("COMPLETED 1 256 1", "DIRTIED 1 256 7");

        script.dirty(1, 0, 1);
        assertThat(script.newEvents()).as("card 0 is still dirty").isEmpty();

        script.model.runRefinement(1000);
        assertThat(script.newEvents()).as("the green zone is left alone").isEmpty();

        script.dirty(2, 1000, 3);
        script.model.threadExited(2);
        assertThat(script.newEvents())
                .containsExactly("DIRTIED 2 1000 7", "DIRTIED 2 1001 7", "DIRTIED 2 1002 7", "FLUSHED 2 3 2");

        script.dirty(1, 257, 255);
        assertThat(script.newEvents()).isEqualTo(dirtied(1, 257, 255));
        script.dirty(1, 512, 1);
        assertThat(script.newEvents())
                .as("in the red zone a thread refines its own buffer")
                .containsExactly("REFINED 1 256 0", "DIRTIED 1 512 7");

        script.model.runRefinement(256);
        assertThat(script.newEvents()).containsExactly("REFINED -1 256 0");
        script.dirty(1, 0, 1);
        assertThat(script.newEvents()).as("card 0 has been refined").containsExactly("DIRTIED 1 0 7");

        script.dirty(3, 2000, 1);
        script.model.threadExited(3);
        script.model.runRefinement(2);
        script.collect();
        assertThat(script.newEvents())
                .as("refinement yields to the pause, which takes 1 + 1 completed cards and thread 1's 2")
                .containsExactly("DIRTIED 3 2000 7", "FLUSHED 3 1 2", "REFINED -1 2 1", "GC -2 4 1");

        script.model.threadExited(1);
        assertThat(script.newEvents()).as("an empty buffer is freed").isEmpty();
        assertThat(script.totals()).isEqualTo(new Totals(0, 0, 0, 1, 518, 0));
    }

    @Test
    void theFiltersApplyInHotSpotsOrder() {
        StoreCounters thread = script.thread(1);
        script.store(thread, EDEN, EDEN + 8);
        assertThat(script.totals()).as("same region before young").isEqualTo(new Totals(1, 0, 0, 0, 0, 0));
        script.store(thread, EDEN, 0);
        assertThat(script.totals()).as("null before young").isEqualTo(new Totals(1, 1, 0, 0, 0, 0));
        script.store(thread, EDEN, Script.START);
        assertThat(script.totals()).isEqualTo(new Totals(1, 1, 1, 0, 0, 0));

        script.dirty(1, 5, 1);
        script.store(thread, addressOfCard(5), addressOfCard(2047) + 504);
        script.store(thread, addressOfCard(5), 0);
        assertThat(script.totals()).as("both before dirty").isEqualTo(new Totals(2, 2, 1, 0, 1, 0));
        script.store(thread, addressOfCard(5) + 508, addressOfCard(2048));
        assertThat(script.totals()).isEqualTo(new Totals(2, 2, 1, 1, 1, 0));
    }

    @Test
    void aClosureThatStopsLeavesTheRestQueuedAtTheTail() {
        List<Integer> seen = new ArrayList<>();
        DirtyCardQueueSet set = new DirtyCardQueueSet(new Zones(4, 0, 9), seen::add, script.log);
        DirtyCardQueue queue = new DirtyCardQueue(set);
        IntStream.rangeClosed(1, 9).forEach(card -> queue.enqueue(1, card));

        set.refineOldest(-1, card -> seen.add(card) && card != 3);
        assertThat(seen).as("newest first").containsExactly(4, 3);
        set.refineOldest(-1, seen::add);
        set.refineOldest(-1, seen::add);
        assertThat(seen).containsExactly(4, 3, 8, 7, 6, 5, 2, 1);
        assertThat(queue.size()).isOne();
    }

    @Test
    void aHelpingThreadThatStopsHandsOverWhatIsLeft() {
        DirtyCardQueue queue = new DirtyCardQueue(new DirtyCardQueueSet(new Zones(4, 0, 0), card -> false, script.log));
        IntStream.rangeClosed(1, 5).forEach(card -> queue.enqueue(1, card));
        assertThat(script.newEvents()).containsExactly("REFINED 1 1 3", "COMPLETED 1 3 1");
    }

    @Test
    void threadsBeyondTheLimitFillTheSharedQueue() {
        int threads = CardModel.MAX_THREAD_QUEUES + 257;
        IntStream.rangeClosed(1, threads).forEach(thread -> script.dirty(thread, thread, 1));
        assertThat(script.newEvents())
                .filteredOn(event -> !event.startsWith("DIRTIED"))
                .containsExactly("COMPLETED " + threads + " 256 1");
        script.collect();
        assertThat(script.newEvents()).containsExactly("GC -2 " + threads + " 1");
    }

    @Test
    void aPauseCleansTheTableBeforeTheModelHearsOfIt() {
        script.store(script.thread(1), addressOfCard(9), EDEN);
        script.collections++;
        script.dirty(1, 9, 1);
        script.dirty(1, 9, 1);
        assertThat(script.newEvents()).containsExactly("DIRTIED 1 9 7", "GC -2 1 1", "DIRTIED 1 9 7");
    }

    @Test
    void aCardIsCleanWhenItsStampComesRoundAgain() {
        script.dirty(1, 9, 1);
        IntStream.range(0, 256).forEach(unused -> script.collect());
        script.dirty(1, 9, 1);
        assertThat(script.totals().enqueued()).isEqualTo(2);
    }

    @Test
    void aCopyDirtiesEveryCardThatItCovers() {
        script.dirty(1, 11, 1);
        script.barrier.copy(script, script.thread(1), addressOfCard(10), 508, 1024, SITE);
        script.barrier.copy(script, script.thread(1), EDEN, 0, 512, SITE);
        script.drain();
        assertThat(script.newEvents()).containsExactly("DIRTIED 1 11 7", "DIRTIED 1 10 7", "DIRTIED 1 12 7");
        assertThat(script.totals()).isEqualTo(new Totals(0, 0, 2, 1, 3, 0));
    }

    @Test
    void withNobodyDrainingStoresAreDroppedAndTheirCardsStayClean() {
        IntStream.range(0, 5000).forEach(card -> script.store(script.thread(1), addressOfCard(card), EDEN));
        script.drain();
        assertThat(script.totals()).isEqualTo(new Totals(0, 0, 0, 0, 1000, 4000));
        assertThat(script.table.isDirty(1000, 0)).isFalse();
    }

    @Test
    void theLogKeepsItsNewestEvents() {
        script.dirty(1, 0, 20_000);
        assertThat(script.newEvents()).hasSize(CardLog.CAPACITY).endsWith("DIRTIED 1 19999 7");
    }

    @Test
    void randomRunsRepeatAndAccountForEveryStoreAndCard() {
        for (long seed = 0; seed < 20; seed++) {
            assertThat(randomRun(seed)).as("seed %d", seed).isEqualTo(randomRun(seed));
        }
    }

    @Test
    void threadsThatRaceLoseNoStore() throws InterruptedException {
        List<Thread> writers = new ArrayList<>();
        for (int number = 1; number <= 4; number++) {
            StoreCounters tally = script.thread(number);
            writers.add(new Thread(() -> {
                for (int i = 0; i < 200_000; i++) {
                    script.store(tally, addressOfCard(i % Script.OLD_CARDS), EDEN);
                }
            }));
        }
        writers.forEach(Thread::start);
        while (writers.stream().anyMatch(Thread::isAlive)) {
            script.drain();
            Thread.sleep(1);
        }
        script.drain();
        assertThat(script.totals().stores()).isEqualTo(800_000);
    }

    private static List<String> randomRun(long seed) {
        Random random = new Random(seed);
        try (Script run = new Script(new Zones(1 + random.nextInt(16), random.nextInt(3), 3 + random.nextInt(4)))) {
            int stores = 3000;
            for (int i = 0; i < stores; i++) {
                long slot = random.nextInt(10) == 0 ? EDEN : addressOfCard(random.nextInt(300) * 64);
                long value = random.nextInt(10) == 0 ? 0 : Script.START + random.nextInt(16 << 20);
                run.store(run.thread(1 + random.nextInt(4)), slot, value);
                switch (random.nextInt(300)) {
                    case 0 -> run.collect();
                    case 1, 2, 3 -> run.model.threadExited(1 + random.nextInt(4));
                    case 4, 5, 6, 7 -> run.model.runRefinement(random.nextInt(40));
                    default -> run.drain();
                }
            }
            run.collect();
            List<String> events = run.newEvents();
            long cleaned = events.stream()
                    .filter(event -> event.startsWith("REFINED") || event.startsWith("GC"))
                    .mapToLong(event -> Long.parseLong(event.split(" ", -1)[2]))
                    .sum();
            assertThat(run.totals().stores()).as("seed %d", seed).isEqualTo(stores);
            assertThat(cleaned).as("seed %d", seed).isEqualTo(run.totals().enqueued());
            return events;
        }
    }

    private static List<String> dirtied(int thread, int firstCard, int count) {
        return IntStream.range(firstCard, firstCard + count)
                .mapToObj(card -> "DIRTIED " + thread + " " + card + " " + SITE)
                .toList();
    }
}
