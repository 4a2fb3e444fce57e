package dev.heapglass.inspect;

import dev.heapglass.base.AgentThread;
import dev.heapglass.base.Refusal;
import dev.heapglass.base.Shortage;
import dev.heapglass.jdk.Admission;
import dev.heapglass.refs.WhatIf;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Walks on a timer, for the history and the reference totals. A costly walk puts off the next. */
public final class Watch implements AutoCloseable {
    /** Of one core, averaged from the start of a walk to the start of the next. */
    public static final double CPU_SHARE = 0.05;

    /** Soon enough for a first scrape, and after most services have started. */
    private static final Duration LATEST_FIRST_WALK = Duration.ofMinutes(1);

    private final Inspector inspector;
    private final References references;
    private final History history;
    private final Duration period;
    private final Thread thread = new AgentThread("watch", this::run);
    private volatile long dueNanos;
    private volatile Duration interval;
    private volatile @Nullable String failure;
    private volatile boolean closed;

    /**
     * How the watch is doing.
     *
     * @param intervalMillis from the last timed walk to the next; above the period if walks are costly
     * @param failure why the last timed walk gave no result
     */
    public record Status(
            long periodMillis,
            long intervalMillis,
            long nextInMillis,
            double cpuShare,
            @Nullable String failure) {}

    private Watch(Inspector inspector, References references, History history, Duration period) {
        this.inspector = inspector;
        this.references = references;
        this.history = history;
        this.period = period;
        interval = period;
        dueNanos = System.nanoTime() + Math.min(period.toNanos(), LATEST_FIRST_WALK.toNanos());
    }

    public static Watch start(Inspector inspector, References references, History history, Duration period) {
        Watch watch = new Watch(inspector, references, history, period);
        watch.thread.start();
        return watch;
    }

    public Status status() {
        long nextInMillis = Math.max(0, dueNanos - System.nanoTime()) / 1_000_000;
        return new Status(period.toMillis(), interval.toMillis(), nextInMillis, CPU_SHARE, failure);
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Only closing ends the watch. It is wanted most when the host is in trouble, and some hosts interrupt every thread. */
    private void run() {
        while (!closed) {
            try {
                TimeUnit.NANOSECONDS.sleep(dueNanos - System.nanoTime());
                walkAndSchedule();
            } catch (InterruptedException e) {
                // The loop tells whether it came from close.
            } catch (RuntimeException | Error e) {
                Shortage shortage = Shortage.behind(e);
                failure = shortage == null ? String.valueOf(e.getMessage()) : shortage.message();
            }
        }
    }

    private void walkAndSchedule() throws InterruptedException {
        long startNanos = System.nanoTime();
        dueNanos = startNanos + period.toNanos();
        try (Admission.Claim claim = Admission.ofThisJvm().claim("watch", Admission.Cost.QUICK_REPLY)) {
            long cpuMillisBefore = history.cost().cpuMillis();
            try {
                walk();
                failure = null;
                claim.loaded();
            } finally {
                long cpuMillis = history.cost().cpuMillis() - cpuMillisBefore;
                interval = Duration.ofMillis(Math.max(period.toMillis(), Math.round(cpuMillis / CPU_SHARE)));
                dueNanos = startNanos + interval.toNanos();
            }
        }
    }

    private void walk() throws InterruptedException {
        try {
            References.Answer answer = references.ask(new References.Question(WhatIf.NONE, name -> false, 0));
            history.sample(answer.walk(), answer.classes());
        } catch (Refusal refusal) {
            // A census needs less memory, and the history hears of it by itself.
            inspector.census();
        }
    }
}
