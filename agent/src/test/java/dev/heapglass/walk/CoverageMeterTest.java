package dev.heapglass.walk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heapglass.hotspot.HeapFigure;
import dev.heapglass.hotspot.HeapFigure.Source;
import dev.heapglass.walk.ThreadFrames.State;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CoverageMeterTest {
    private static final long MB = 1 << 20;
    private static final long HOUR_MILLIS = 3_600_000;
    private static final ThreadFrames UNSEEN = new ThreadFrames(1, "main", false, State.UNSEEN, null);

    /** For a heap that a full GC left at 1000 MB. */
    private static CoverageMeter meter(long ageMillis, OptionalLong slack) {
        HeapFigure figure = new HeapFigure(Source.FULL_GC, 1000 * MB, 0, System.currentTimeMillis() - ageMillis, true);
        return new CoverageMeter(() -> figure, () -> slack);
    }

    private static Coverage walk(CoverageMeter meter, long megabytes, boolean complete, List<ThreadFrames> threads) {
        return meter.measure(megabytes * MB, 0, 0, complete, new Frames.Seen(false, 0, 0, 0, threads));
    }

    private static boolean warns(long ageMillis, OptionalLong slack, long megabytes) {
        return walk(meter(ageMillis, slack), megabytes, true, List.of(UNSEEN)).missing();
    }

    @Test
    void theWarningGivesAmountAgeAndThreadsWithTheUnseenFirst() {
        List<ThreadFrames> threads = List.of(
                new ThreadFrames(2, "worker", false, State.STALE, 5L),
                new ThreadFrames(3, "", true, State.UNSEEN, null),
                new ThreadFrames(4, "Finalizer", false, State.JVM, null));
        assertThat(walk(meter(3 * HOUR_MILLIS, OptionalLong.of(0)), 400, true, threads)
                        .warning())
                .contains(
                        "about 600.0 MB is unaccounted for: the walk reached 400.0 MB, and a full GC 3 h ago left 1000.0 MB."
                                + " Unless it was dropped since, it may be held by the frames of \"virtual #3\" (unseen),"
                                + " \"worker\" (stale). Use stacks=true to see more of them.");
    }

    @Test
    void manyThreadsAreCountedAndNotNamed() {
        List<ThreadFrames> threads =
                IntStream.range(0, 200).mapToObj(i -> UNSEEN).toList();
        assertThat(walk(meter(0, OptionalLong.of(0)), 400, true, threads)
                        .warning()
                        .orElseThrow())
                .contains("or 190 more threads");
    }

    @Test
    void anOldFigureNeedsALargerGap() {
        assertThat(warns(0, OptionalLong.of(0), 950)).isFalse();
        assertThat(warns(0, OptionalLong.of(0), 800)).isTrue();
        assertThat(warns(HOUR_MILLIS, OptionalLong.of(0), 800)).isFalse();
    }

    @Test
    void unknownSlackIsTakenAtItsWorst() {
        assertThat(warns(0, OptionalLong.empty(), 510)).isFalse();
        assertThat(warns(0, OptionalLong.empty(), 200)).isTrue();
    }

    @Test
    void aWalkThatWasCutShortBlamesNoThread() {
        assertThat(walk(meter(0, OptionalLong.of(0)), 10, false, List.of(UNSEEN))
                        .warning())
                .isEmpty();
    }
}
