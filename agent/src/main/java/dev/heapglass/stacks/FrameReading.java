package dev.heapglass.stacks;

import dev.heapglass.base.AgentThread;
import dev.heapglass.jdk.ThreadFields;
import dev.heapglass.jdk.VirtualStacks;
import dev.heapglass.jdk.VmRoots;
import dev.heapglass.walk.Frames;
import dev.heapglass.walk.ThreadFrames;
import dev.heapglass.walk.ThreadFrames.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The frames of all threads, for one attempt at a walk. */
final class FrameReading implements Frames.Reading {
    /** Busy threads have this long, from the start of the walk, to block and so to publish. */
    private static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** A thread is busy, and worth waiting for, until this long after it last began a blocking call. */
    private static final long BUSY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Running virtual threads have this long between them to unmount. */
    private static final long MAX_UNMOUNT_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** When the heap is too full to read them, there may be millions. */
    private static final int MAX_LISTED_VIRTUAL = 1000;

    private static final long POLL_NANOS = 500_000;

    private final @Nullable Publisher publisher;
    private final long startNanos = System.nanoTime();
    private final List<Thread> awaited = new ArrayList<>();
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
            publisher.request(startNanos);
            for (Thread thread : VmRoots.threads()) {
                if (!isOurs(thread) && !ThreadFields.belongsToJvm(thread) && ask(publisher, thread)) {
                    awaited.add(thread);
                }
            }
        }
    }

    /** Nudges a thread that needs it, and returns whether it may still publish in time. */
    private boolean ask(Publisher publisher, Thread thread) {
        long now = System.nanoTime();
        ThreadSlot slot = publisher.slotOf(thread);
        if (slot == null) {
            return publisher.nudgeStranger(thread, now);
        }
        return publisher.isAskedFor(slot)
                && !isCurrent(slot, slot.publication, thread)
                && (slot.nudge(thread) || slot.isWaking() || now - slot.lastCallNanos < BUSY_NANOS);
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
        while (true) {
            awaited.removeIf(thread -> !thread.isAlive() || !ask(source, thread));
            if (awaited.isEmpty() || System.nanoTime() - startNanos > MAX_WAIT_NANOS) {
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
        Publication publication = slot == null ? null : slot.publication;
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
        if (stacks == null || !Publisher.heapHasRoom()) {
            return false;
        }
        List<Object> held = stacks.locals(thread);
        while (held == null && !isPinned(thread) && unmountWaitNanos < MAX_UNMOUNT_WAIT_NANOS) {
            unmountWaitNanos += pause();
            held = stacks.locals(thread);
        }
        if (held != null) {
            held.forEach(local);
        }
        return held != null;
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
            virtualStacks = VirtualStacks.ifReadable();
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
        awaited.clear();
        if (publisher != null) {
            publisher.endRequest();
        }
    }
}
