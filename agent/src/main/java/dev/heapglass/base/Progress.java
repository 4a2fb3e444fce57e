package dev.heapglass.base;

import java.util.concurrent.CancellationException;

/** How far a job has come, and the switch that stops it. Thread-safe. */
public final class Progress {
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
