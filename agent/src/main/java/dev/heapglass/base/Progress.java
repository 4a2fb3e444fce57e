package dev.heapglass.base;

import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** How far a job has come, and the switch that stops it. Thread-safe. */
public final class Progress {
    private static final ThreadLocal<Progress> CURRENT = new ThreadLocal<>();

    private final long startNanos = System.nanoTime();
    private volatile Step step = new Step("starting", 0, 0);
    private volatile boolean cancelled;

    /** A stage of a job. {@code expected} is an upper estimate of {@code done}, or 0 if there is none. */
    public record Step(String name, long done, long expected) {}

    /** Records the present step, and ends the job here if it is cancelled. */
    public void report(String name, long done, long expected) {
        step = new Step(name, done, expected);
        checkCancelled();
    }

    /** Throws {@link CancellationException} once the job is cancelled. Long loops call this. */
    public void checkCancelled() {
        if (cancelled) {
            throw new CancellationException("the walk was cancelled");
        }
    }

    /** Runs {@code work} so that {@link #checkThisThread} in it ends it once this is cancelled. */
    public <T> T during(Supplier<T> work) {
        CURRENT.set(this);
        try {
            return work.get();
        } finally {
            CURRENT.remove();
        }
    }

    /** For a long loop that serves many kinds of job. Does nothing outside {@link #during}. */
    public static void checkThisThread() {
        Progress current = CURRENT.get();
        if (current != null) {
            current.checkCancelled();
        }
    }

    public void cancel() {
        cancelled = true;
    }

    public Step step() {
        return step;
    }

    public long elapsedMillis() {
        return (System.nanoTime() - startNanos) / 1_000_000;
    }
}
