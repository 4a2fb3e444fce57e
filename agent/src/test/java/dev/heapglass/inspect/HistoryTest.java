package dev.heapglass.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heapglass.histogram.Growth;
import dev.heapglass.histogram.Sample;
import dev.heapglass.walk.ClassTotal;
import dev.heapglass.walk.Walk;
import dev.heapglass.walk.WalkConsumer;
import dev.heapglass.walk.WalkSummary;
import dev.heapglass.walk.WalkedClass;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private static final long MB = 1 << 20;
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final Duration PERIOD = Duration.ofMinutes(10);

    private final History history = new History(PERIOD.dividedBy(2));

    private static ClassTotal total(String name, long bytes) {
        return new ClassTotal(
                new WalkedClass(0, name, null, false, true, "app", new WeakReference<>(null)), bytes / 16, bytes);
    }

    private static Instant period(int number) {
        return START.plus(PERIOD.multipliedBy(number));
    }

    private void walk(Instant time, boolean complete, List<ClassTotal> classes) {
        WalkSummary summary =
                new WalkSummary(complete, time, 10, 7, 0, 0, "", "", 1, 1, 0, 0, null, List.of(), List.of(), List.of());
        history.walked(new Walk<>(new WalkConsumer() {}, classes, summary));
    }

    private static List<Growth> growthOf(int samples, IntToLongFunction bytes) {
        return Growth.find(IntStream.range(0, samples)
                .mapToObj(i -> new Sample(period(i), List.of(total("A", bytes.applyAsLong(i)))))
                .toList());
    }

    @Test
    void aSteadyLeakIsFoundWithItsRate() {
        for (int samples = Growth.LEAST_SAMPLES; samples <= History.CAPACITY; samples++) {
            assertThat(growthOf(samples, i -> 20 * MB + i * MB))
                    .extracting(Growth::bytesPerHour)
                    .containsExactly(6 * MB);
        }
    }

    @Test
    void aLeakThatBeganAnHourAgoIsFoundInADayOfSamples() {
        assertThat(growthOf(144, i -> 20 * MB + Math.max(0, i - 137) * MB)).hasSize(1);
    }

    @Test
    void aLeakBeneathACacheThatFillsAndEmptiesIsFoundOnceItOutgrowsTheSwing() {
        assertThat(growthOf(144, i -> i * MB + i % 4 * 10L * MB)).hasSize(1);
    }

    @Test
    void stepsSawtoothsPlateausAndFreedLeaksAreNotGrowth() {
        for (int samples = Growth.LEAST_SAMPLES; samples <= 40; samples++) {
            for (int at = 1; at < samples; at++) {
                int step = at;
                assertThat(growthOf(samples, i -> (i < step ? 10 : 50) * MB + i * 100L))
                        .as("a step at %d of %d", step, samples)
                        .isEmpty();
            }
            assertThat(growthOf(samples, i -> 10 * MB + i % 3 * 10L * MB)).isEmpty();
        }
        assertThat(growthOf(40, i -> Math.min(i, 15) * MB)).isEmpty();
        assertThat(growthOf(40, i -> i < 39 ? i * MB : 2 * MB)).isEmpty();
    }

    @Test
    void noiseIsSeldomTakenForGrowth() {
        Random random = new Random(1);
        long alarms = IntStream.range(0, 1000)
                .filter(run ->
                        !growthOf(30, i -> 50 * MB + random.nextLong(20 * MB)).isEmpty())
                .count();
        assertThat(alarms).isLessThan(30);
    }

    @Test
    void aClassThatWasTooSmallToBeKeptIsNotTakenToHaveBeenEmpty() {
        for (int i = 0; i < 9; i++) {
            List<ClassTotal> classes = new ArrayList<>(List.of(total("A", 100 * MB + (i - 2) * 16L)));
            IntStream.range(0, 300).forEach(n -> classes.add(total("B" + n, 100 * MB)));
            walk(period(i), true, classes);
        }
        assertThat(history.samples().get(0).find("A")).isEmpty();
        assertThat(Growth.find(history.samples())).isEmpty();
    }

    @Test
    void anIncompleteWalkIsCountedButNotSampled() {
        walk(period(0), true, List.of(total("A", MB), total("A", MB)));
        walk(period(1), false, List.of(total("A", 16)));
        assertThat(history.samples()).extracting(Sample::bytes).containsExactly(2 * MB);
        assertThat(history.samples().get(0).largest()).hasSize(1);
        assertThat(history.cost()).isEqualTo(new History.Cost(2, 1, 14));
    }

    @Test
    void theHistoryIsBoundedAndABurstOfWalksTakesOnePlaceInIt() {
        for (int i = 0; i < 200; i++) {
            walk(period(i), true, List.of(total("A", i)));
        }
        for (int i = 0; i < 200; i++) {
            walk(period(200).plusSeconds(i), true, List.of(total("A", 1000 + i)));
        }
        assertThat(history.samples())
                .extracting(Sample::bytes)
                .hasSize(History.CAPACITY)
                .startsWith(57L)
                .endsWith(199L, 1199L);
    }
}
