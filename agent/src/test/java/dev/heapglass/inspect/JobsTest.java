package dev.heapglass.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heapglass.base.Progress;
import dev.heapglass.base.Shortage;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class JobsTest {
    private final Jobs jobs = new Jobs();
    private final AtomicInteger runs = new AtomicInteger();
    private volatile boolean mayFinish;

    @AfterEach
    void close() {
        jobs.close();
    }

    @Test
    void callersWithOneKeyShareAJobAndOtherJobsWaitTheirTurn() throws Exception {
        FutureTask<Integer> first = waitingCaller("walk");
        FutureTask<Integer> other = waitingCaller("graph");
        FutureTask<Integer> second = waitingCaller("walk");
        assertThat(jobs.running().orElseThrow().queued()).isEqualTo(1);
        mayFinish = true;
        assertThat(new int[] {first.get(), second.get(), other.get()}).containsExactly(1, 1, 2);
        assertThat(jobs.<Integer>run("walk", this::work)).isEqualTo(3);
    }

    @Test
    void aJobOutlivesOneCallerButNotTheLast() throws Exception {
        FutureTask<Integer> leaves = waitingCaller("walk");
        FutureTask<Integer> stays = waitingCaller("walk");
        leaves.cancel(true);
        mayFinish = true;
        assertThat(stays.get()).isEqualTo(1);

        mayFinish = false;
        waitingCaller("walk").cancel(true);
        assertThat(jobs.<String>run("next", progress -> "ran")).isEqualTo("ran");
        assertThat(runs).hasValue(1);
    }

    @Test
    void cancellingFailsTheCallers() {
        FutureTask<Integer> caller = waitingCaller("walk");
        assertThat(jobs.cancelRunning()).isTrue();
        assertThatThrownBy(caller::get).hasCauseInstanceOf(CancellationException.class);
    }

    @Test
    void anOutOfMemoryErrorIsARefusalThatNamesTheResource() {
        Map.of(
                        "Java heap space", Shortage.HEAP,
                        "Metaspace", Shortage.METASPACE,
                        "Compressed class space", Shortage.CLASS_SPACE,
                        "Cannot reserve 8192 bytes of direct buffer memory", Shortage.DIRECT_MEMORY,
                        "unable to create native thread: possibly out of memory", Shortage.NATIVE_MEMORY)
                .forEach((message, shortage) -> assertThatThrownBy(() -> jobs.run("walk", progress -> {
                            throw new IllegalStateException(new OutOfMemoryError(message));
                        }))
                        .isSameAs(shortage.refusal()));
    }

    private FutureTask<Integer> waitingCaller(String key) {
        FutureTask<Integer> call = new FutureTask<>(() -> jobs.run(key, this::work));
        Thread thread = new Thread(call);
        thread.start();
        while (thread.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }
        return call;
    }

    private int work(Progress progress) {
        while (!mayFinish) {
            progress.checkCancelled();
        }
        return runs.incrementAndGet();
    }
}
