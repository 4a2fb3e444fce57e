package dev.heapglass.stacks;

import dev.heapglass.base.AgentThread;
import dev.heapglass.jdk.Allowance;
import dev.heapglass.jdk.ParkLoops;
import dev.heapglass.jdk.ThreadFields;
import dev.heapglass.jdk.VirtualStacks;
import dev.heapglass.jdk.VirtualStacks.Outcome;
import dev.heapglass.jdk.VmRoots;
import dev.heapglass.walk.Frames;
import dev.heapglass.walk.ThreadFrames;
import dev.heapglass.walk.ThreadFrames.State;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The frames of all threads, for one attempt at a walk. */
final class FrameReading implements Frames.Reading {
    /** Busy threads have this long, from the start of the walk, to block and so to publish. */
    private static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Parked threads are woken a few at a time, or thousands of them would crowd the host's own off the cores. */
    private static final int MAX_WAKING = 8;

    /** One that has not published this long after it woke has found work, and counts as busy. */
    private static final long WAKING_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Waking them all may take this long, from the end of the tracing of fields. */
    private static final long MAX_WAKING_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** A thread is busy, and worth waiting for, until this long after it last began a blocking call. */
    private static final long BUSY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Running virtual threads have this long between them to unmount. */
    private static final long MAX_UNMOUNT_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** When the heap is too full to read them, there may be millions. */
    private static final int MAX_LISTED_VIRTUAL = 1000;

    private static final long POLL_NANOS = 500_000;

    private final @Nullable Publisher publisher;
    private final long startNanos = System.nanoTime();
    private final Allowance allowance = new Allowance();
    private final WalkRequest request = new WalkRequest(startNanos, allowance);

    /** Threads that have not been asked yet, those that were nudged, and those that may publish of their own accord. */
    private final Queue<Thread> unasked = new ArrayDeque<>();

    private final List<Thread> waking = new ArrayList<>();
    private final Queue<Thread> busy = new ArrayDeque<>();
    private final List<ThreadFrames> threads = new ArrayList<>();
    private @Nullable VirtualStacks virtualStacks;
    private boolean virtualStacksTried;
    private long virtualThreadsRead;
    private long virtualThreadsNotRead;
    private long waitedNanos;
    private long unmountWaitNanos;

    FrameReading(@Nullable Publisher publisher) {
        this.publisher = publisher;
        if (publisher != null) {
            publisher.serve(request);
            for (Thread thread : VmRoots.threads()) {
                if (!isOurs(thread) && !ThreadFields.belongsToJvm(thread)) {
                    unasked.add(thread);
                }
            }
            askSome(publisher);
        }
    }

    private void askSome(Publisher publisher) {
        for (Iterator<Thread> nudged = waking.iterator(); nudged.hasNext(); ) {
            Thread thread = nudged.next();
            if (!mayAnswer(publisher.slotOf(thread), thread, WAKING_NANOS)) {
                nudged.remove();
                busy.add(thread);
            }
        }
        while (waking.size() < MAX_WAKING && !unasked.isEmpty()) {
            Thread thread = unasked.remove();
            (nudge(publisher, thread) ? waking : busy).add(thread);
        }
        for (int left = busy.size(); left > 0; left--) {
            Thread thread = busy.remove();
            // It may have parked for good just as we asked.
            if (waking.size() < MAX_WAKING && nudge(publisher, thread)) {
                waking.add(thread);
            } else if (mayAnswer(publisher.slotOf(thread), thread, BUSY_NANOS)) {
                busy.add(thread);
            }
        }
    }

    /** Nudges a thread if it needs that and allows it, and the walk can pay for its publication. */
    private boolean nudge(Publisher publisher, Thread thread) {
        ThreadSlot slot = publisher.slotOf(thread);
        if (slot != null) {
            return owesAnswer(slot, thread) && allowance.bytesLeft() > 0 && slot.nudge(thread);
        }
        boolean stranger = ThreadFields.isWaiting(thread) && ParkLoops.holds(thread) && allowance.bytesLeft() > 0;
        if (stranger) {
            publisher.nudgeStranger(thread, System.nanoTime());
        }
        return stranger;
    }

    private boolean owesAnswer(ThreadSlot slot, Thread thread) {
        return request.awaits(slot) && !isCurrent(slot, slot.publication, thread);
    }

    private boolean mayAnswer(@Nullable ThreadSlot slot, Thread thread, long withinNanos) {
        return slot != null
                && thread.isAlive()
                && owesAnswer(slot, thread)
                && (slot.isWaking() || System.nanoTime() - slot.lastCallNanos < withinNanos);
    }

    private boolean isCurrent(ThreadSlot slot, @Nullable Publication publication, Thread thread) {
        return publication != null && (publication.nanos - startNanos >= 0 || slot.isBlockedAt(publication, thread));
    }

    @Override
    public void awaitBusyThreads() {
        Publisher source = publisher;
        if (source == null) {
            return;
        }
        long wakingEnd = System.nanoTime() + MAX_WAKING_NANOS;
        while (true) {
            askSome(source);
            long now = System.nanoTime();
            boolean forBusy = !busy.isEmpty() && now - startNanos < MAX_WAIT_NANOS;
            boolean forParked = !(waking.isEmpty() && unasked.isEmpty()) && now - wakingEnd < 0;
            if (!(forBusy || forParked) || allowance.bytesLeft() <= 0) {
                return;
            }
            waitedNanos += pause();
        }
    }

    private static long pause() {
        long start = System.nanoTime();
        LockSupport.parkNanos(POLL_NANOS);
        return System.nanoTime() - start;
    }

    @Override
    public void locals(Thread thread, Consumer<Object> local) {
        if (isOurs(thread) || !thread.isAlive()) {
            return;
        }
        boolean virtual = ThreadFields.isVirtual(thread);
        if (virtual && readUnmounted(thread, local)) {
            virtualThreadsRead++;
            return;
        }
        if (virtual && ++virtualThreadsNotRead > MAX_LISTED_VIRTUAL) {
            return;
        }
        long id = ThreadFields.id(thread);
        ThreadSlot slot = publisher == null ? null : publisher.slotOf(thread);
        Publication publication = slot == null ? null : request.take(slot);
        State state = State.UNSEEN;
        Long ageMillis = null;
        if (slot != null && publication != null && publication.threadId == id) {
            state = isCurrent(slot, publication, thread) ? State.CURRENT : State.STALE;
            ageMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - publication.nanos);
            publication.forEach(local);
        }
        if (state != State.CURRENT && ThreadFields.belongsToJvm(thread)) {
            state = State.JVM;
        }
        threads.add(new ThreadFrames(id, ThreadFields.name(thread), virtual, state, ageMillis));
    }

    private boolean readUnmounted(Thread thread, Consumer<Object> local) {
        VirtualStacks stacks = virtualStacks();
        if (stacks == null) {
            return false;
        }
        Outcome outcome = stacks.read(thread, local);
        while (outcome == Outcome.MOUNTED && !isPinned(thread) && unmountWaitNanos < MAX_UNMOUNT_WAIT_NANOS) {
            unmountWaitNanos += pause();
            outcome = stacks.read(thread, local);
        }
        return outcome == Outcome.READ;
    }

    /** Whether a virtual thread is blocked on its carrier, so that there is no use in waiting for it to unmount. */
    private boolean isPinned(Thread thread) {
        ThreadSlot slot = publisher == null ? null : publisher.slotOf(thread);
        Thread carrier = ThreadFields.carrier(thread);
        return carrier != null && (ThreadFields.isWaiting(thread) || (slot != null && slot.isInIo()));
    }

    private @Nullable VirtualStacks virtualStacks() {
        if (!virtualStacksTried) {
            virtualStacksTried = true;
            virtualStacks = VirtualStacks.ifReadable(allowance);
        }
        return virtualStacks;
    }

    private static boolean isOurs(Thread thread) {
        return thread instanceof AgentThread || ThreadFields.name(thread).startsWith("heapglass-");
    }

    @Override
    public Frames.Seen seen() {
        return new Frames.Seen(
                publisher != null,
                TimeUnit.NANOSECONDS.toMillis(waitedNanos + unmountWaitNanos),
                virtualThreadsRead,
                Math.max(0, virtualThreadsNotRead - MAX_LISTED_VIRTUAL),
                threads.stream()
                        .sorted(Comparator.comparingLong(ThreadFrames::id))
                        .toList());
    }

    @Override
    public void close() {
        unasked.clear();
        waking.clear();
        busy.clear();
        request.end();
        if (publisher != null) {
            publisher.serve(null);
        }
    }
}
