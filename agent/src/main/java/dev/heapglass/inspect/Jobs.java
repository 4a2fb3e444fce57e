package dev.heapglass.inspect;

import dev.heapglass.base.AgentThread;
import dev.heapglass.base.Progress;
import dev.heapglass.base.Shortage;
import dev.heapglass.jdk.Admission;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs costly jobs one at a time, in order, on a thread that exists only while there is work. Callers that ask for the
 * same thing share one job, and a job is cancelled when its last caller leaves.
 */
public final class Jobs implements AutoCloseable {
    /** The head is running. */
    private final Deque<Job<?>> queue = new ArrayDeque<>();

    private @Nullable Thread runner;
    private boolean closed;

    /** The running job: its key's text, its progress, and how many other jobs wait for their turn. */
    public record Running(String name, Progress progress, int queued) {}

    /**
     * Waits for the job with this key, starting it unless one is queued or running. Equal keys must mean equal work.
     *
     * @throws InterruptedException to a caller that is interrupted, which is how it leaves
     * @throws CancellationException if {@link #cancelRunning} or {@link #close} ended the job
     * @throws Refusal if the host has no room for the job
     */
    public <T> T run(Object key, Function<Progress, T> work) throws InterruptedException {
        Job<T> job = join(key, work);
        try {
            return job.await();
        } finally {
            leave(job);
        }
    }

    public synchronized Optional<Running> running() {
        return Optional.ofNullable(queue.peek())
                .map(job -> new Running(job.key.toString(), job.progress, queue.size() - 1));
    }

    /** Cancels the running job for all its callers. Returns false if there is none. */
    public synchronized boolean cancelRunning() {
        Job<?> job = queue.peek();
        if (job != null) {
            job.cancel();
        }
        return job != null;
    }

    /** Cancels every job and waits until none runs. */
    @Override
    public void close() {
        Thread last;
        synchronized (this) {
            closed = true;
            queue.forEach(Job::cancel);
            last = runner;
        }
        try {
            if (last != null) {
                last.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @SuppressWarnings("unchecked") // Equal keys mean equal work, so equal result types.
    private synchronized <T> Job<T> join(Object key, Function<Progress, T> work) {
        if (closed) {
            throw new CancellationException("heapglass is stopping");
        }
        for (Job<?> job : queue) {
            if (!job.cancelled && job.key.equals(key)) {
                job.callers++;
                return (Job<T>) job;
            }
        }
        Job<T> job = new Job<>(key, work);
        if (runner == null) {
            Thread thread = new AgentThread("walk", this::runQueue);
            thread.start();
            runner = thread;
        }
        queue.add(job);
        return job;
    }

    private synchronized void leave(Job<?> job) {
        if (--job.callers == 0) {
            job.cancel();
        }
    }

    private void runQueue() {
        for (Job<?> job = next(); job != null; job = next()) {
            job.run();
        }
    }

    private synchronized @Nullable Job<?> next() {
        if (queue.isEmpty()) {
            runner = null;
        }
        return queue.peek();
    }

    private synchronized void finished() {
        queue.remove();
    }

    private final class Job<T> {
        final Object key;
        final Function<Progress, T> work;
        final Progress progress = new Progress();
        int callers = 1;
        boolean cancelled;
        private boolean done;
        private @Nullable T result;
        private @Nullable Throwable failure;

        Job(Object key, Function<Progress, T> work) {
            this.key = key;
            this.work = work;
        }

        void cancel() {
            cancelled = true;
            progress.cancel();
        }

        /**
         * Leaves the queue before it answers, so that a caller's next request starts a new job. Answering allocates
         * nothing, so no caller is left waiting when the heap is full.
         */
        void run() {
            // An interrupt that the host sent during an earlier job is not this one's.
            Thread.interrupted();
            try {
                progress.checkCancelled();
                String kind = key instanceof String name ? name : key.getClass().getName();
                try (Admission.Claim claim = Admission.ofThisJvm().claim(kind, Admission.Cost.JOB)) {
                    result = work.apply(progress);
                    claim.loaded();
                }
            } catch (Throwable thrown) {
                failure = thrown;
            }
            finished();
            synchronized (this) {
                done = true;
                notifyAll();
            }
        }

        @SuppressWarnings("NullAway") // The result is null only if the work returned null.
        synchronized T await() throws InterruptedException {
            while (!done) {
                wait();
            }
            if (failure == null) {
                return result;
            }
            Shortage shortage = Shortage.behind(failure);
            if (shortage != null) {
                throw shortage.refusal();
            }
            throw failure instanceof RuntimeException unchecked
                    ? unchecked
                    : new IllegalStateException(key + " failed: " + failure, failure);
        }
    }
}
