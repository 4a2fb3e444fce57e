package dev.heapglass.walk;

import dev.heapglass.base.AgentThread;
import dev.heapglass.base.Effort;
import dev.heapglass.base.HeapChanged;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one attempt and the work that they share. The leader is the thread that created this; helpers start
 * when there is work to spare. The first failure on any thread stops them all, and is thrown to the leader.
 */
final class WalkThreads implements AutoCloseable {
    @SuppressWarnings("StaticAssignmentOfThrowable") // It has no stack trace and never changes.
    private static final HeapChanged OVER = new HeapChanged("it is over");

    private final int size;
    private final HeapRoom room;
    private final Runnable helping;
    private final List<Thread> helpers = new ArrayList<>();
    private final Deque<Work> shared = new ArrayDeque<>();
    /** Threads that wait for work. */
    private int idle;
    /** Threads that wait in {@link #alone}. */
    private int resting;

    private Effort helpersEffort = Effort.NONE;
    private boolean mayHire = true;
    private volatile boolean hungry;
    private volatile @Nullable Throwable failure;

    /** @param helping what a helper thread does: it calls {@link #take} until that throws */
    WalkThreads(int size, HeapRoom room, Runnable helping) {
        this.size = size;
        this.room = room;
        this.helping = helping;
        this.hungry = size > 1;
    }

    /** The most threads that it will have. */
    int size() {
        return size;
    }

    /** Whether some thread has nothing to do. */
    boolean isHungry() {
        return hungry;
    }

    /** The caller has reserved the work's bytes. */
    synchronized void offer(Work work) {
        shared.push(work);
        if (idle > 0) {
            notifyAll();
        } else if (canHire()) {
            hire();
        }
        // A long array can feed every thread, and each one that takes a packet leaves the others hungry again.
        hungry = work instanceof Work.LongArray && canHire();
    }

    /** Waits for work, the newest first. Returns null, to the leader only, when there is none and nobody can make more. */
    synchronized @Nullable Work take(boolean leading) {
        idle++;
        try {
            throwIfStopped();
            Work work = poll();
            if (work == null && nobodyWorks()) {
                notifyAll();
            }
            while (work == null && !(leading && idle > helpers.size())) {
                hungry = true;
                await();
                work = poll();
            }
            return work;
        } finally {
            idle--;
            hungry = shared.isEmpty() && (idle > 0 || canHire());
        }
    }

    /** Runs {@code action} once no other thread works, unless another has made it needless by then. */
    synchronized void alone(BooleanSupplier needed, Runnable action) {
        resting++;
        try {
            throwIfStopped();
            while (needed.getAsBoolean() && !nobodyWorks()) {
                await();
            }
            if (needed.getAsBoolean()) {
                action.run();
            }
        } catch (RuntimeException | Error e) {
            stop(e);
            throw e;
        } finally {
            resting--;
            notifyAll();
        }
    }

    /** Throws the failure that has stopped the threads, if there is one. */
    void throwIfStopped() {
        Throwable cause = failure;
        if (cause instanceof RuntimeException exception) {
            throw exception;
        } else if (cause instanceof Error error) {
            throw error;
        }
    }

    /** What the helpers that have ended have spent. */
    synchronized Effort helpersEffort() {
        return helpersEffort;
    }

    /** Stops the helpers and waits for them, whatever happens: they use memory that is freed next. */
    @Override
    @SuppressWarnings("ThreadJoinLoop") // It loops; Guava, which the check asks for, is not on the path.
    public void close() {
        stop(OVER);
        for (Thread helper : helpers) {
            while (helper.isAlive()) {
                try {
                    helper.join();
                } catch (InterruptedException ignored) {
                    // Only a host that interrupts every thread gets here; jobs are cancelled through their Progress.
                }
            }
        }
    }

    private synchronized void stop(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        notifyAll();
    }

    private boolean nobodyWorks() {
        return idle + resting > helpers.size();
    }

    private boolean canHire() {
        return mayHire && helpers.size() + 1 < size && failure == null;
    }

    private void hire() {
        Thread helper = new AgentThread("walk-" + (helpers.size() + 1), new Helping());
        try {
            helper.start();
            helpers.add(helper);
        } catch (OutOfMemoryError noMoreThreads) {
            mayHire = false;
        }
    }

    /** A long array stays on offer until all its slices are taken. */
    private @Nullable Work poll() {
        for (Work work = shared.peek(); work != null; work = shared.peek()) {
            if (work instanceof Work.LongArray array && !array.isExhausted()) {
                return work;
            }
            room.budget().giveHeap(shared.pop().bytes());
            if (work instanceof Work.Packet) {
                return work;
            }
        }
        return null;
    }

    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    private void await() {
        try {
            wait();
        } catch (InterruptedException e) {
            // Only a host that interrupts every thread gets here; jobs are cancelled through their Progress.
        }
        throwIfStopped();
    }

    private final class Helping implements Runnable, Unwalked {
        @Override
        public void run() {
            try {
                helping.run();
            } catch (RuntimeException | Error e) {
                stop(e);
            } finally {
                synchronized (WalkThreads.this) {
                    helpersEffort = helpersEffort.plus(Effort.ofThisThread());
                }
            }
        }
    }
}
