package dev.heapglass.stacks;

import dev.heapglass.hook.Blocking;
import dev.heapglass.jdk.ParkLoops;
import dev.heapglass.jdk.ThreadFields;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Where a thread is blocked, and what it last published. That thread writes here; a walk reads, and may nudge. */
final class ThreadSlot {
    /** The latest blocking call published. */
    private static final int PUBLISHED = 1;

    private static final int IN_IO = 2;
    private static final int PARKED = 4;
    private static final int NUDGING = 8;
    private static final int NUDGED = 16;

    /** The bits from here up count blocking calls, so that a nudge cannot hit a later park than it was meant for. */
    private static final int CALL = 32;

    /** Blocking calls of one kind that are further apart than this start a new streak. */
    private static final long STREAK_GAP_NANOS = 1_000_000_000;

    final long key;
    volatile @Nullable ThreadSlot next;

    /** When the thread first blocked. */
    final long firstNanos;

    /** Written by the owner, and paid for from the {@link PublishingBudget}. */
    volatile @Nullable Publication publication;

    /** The owner's alone: it is inside our code, where a blocking call is none of the host's. */
    boolean publishing;

    /** The owner's alone: our code parked, and so may have taken a permit that was meant for the host's code. */
    boolean parkedWhilePublishing;

    /** The owner's alone: when it last tried to publish. */
    long lastAttemptNanos;

    /** The time of the last request that the owner answered, with a publication or without. */
    volatile long answeredNanos;

    /** Written by the owner. A walk reads it without order, only to decide whether to wait. */
    long lastCallNanos;

    private final AtomicInteger state = new AtomicInteger();
    private final long[] lastCallByKind = new long[Blocking.KINDS];
    private final int[] streakByKind = new int[Blocking.KINDS];

    ThreadSlot(long key, long nanos) {
        this.key = key;
        this.firstNanos = nanos;
        this.lastCallNanos = nanos;
        this.lastAttemptNanos = nanos - STREAK_GAP_NANOS;
    }

    long keptBytes() {
        Publication kept = publication;
        return kept == null ? 0 : kept.bytes();
    }

    /** Counts a blocking call, and returns its place in its streak, from 1. */
    int count(int kind, long nanos) {
        int streak = nanos - lastCallByKind[kind] > STREAK_GAP_NANOS ? 1 : Math.min(streakByKind[kind] + 1, 1 << 20);
        streakByKind[kind] = streak;
        lastCallByKind[kind] = nanos;
        lastCallNanos = nanos;
        return streak;
    }

    void enter(int kind, boolean published) {
        int where = kind == Blocking.PARK ? PARKED : kind >= Blocking.FILE ? IN_IO : 0;
        // I/O may take a lock on its way in, so IN_IO outlasts a park.
        state.lazySet(((state.get() & (-CALL | IN_IO)) + CALL) | where | (published ? PUBLISHED : 0));
    }

    void leaveIo() {
        state.lazySet(state.get() & ~(IN_IO | PUBLISHED));
    }

    /**
     * If a walk nudged this park, takes the walk's permit along, in case something else woke the thread first. To the
     * host that is a park which returned a moment later, and no later park returns early.
     */
    void leavePark() {
        if ((state.get() & PARKED) != 0 && (state.getAndAdd(-PARKED) & NUDGING) != 0) {
            while ((state.get() & NUDGED) == 0) {
                yieldToWalk();
            }
            ThreadFields.takePermit();
            lastCallNanos = System.nanoTime();
            state.lazySet(state.get() & ~(NUDGING | NUDGED));
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // The walk is between two instructions, and may need this core.
    private static void yieldToWalk() {
        Thread.yield();
    }

    /** Whether {@code thread} is still inside the blocking call at which it made {@code made}. */
    boolean isBlockedAt(Publication made, Thread thread) {
        int before = state.get();
        return (before & PUBLISHED) != 0
                && ((before & IN_IO) != 0 || ThreadFields.isWaiting(thread))
                && publication == made
                && state.get() == before;
    }

    boolean isInIo() {
        return (state.get() & IN_IO) != 0;
    }

    /** Whether the thread was nudged and has not left its park yet. */
    boolean isWaking() {
        return (state.get() & NUDGING) != 0;
    }

    /** Makes {@code thread} go once round the loop in which it is parked, if that is a loop of the JDK's. */
    boolean nudge(Thread thread) {
        int before = state.get();
        if ((before & (PARKED | NUDGING)) != PARKED
                || !ParkLoops.holds(thread)
                || !state.compareAndSet(before, before | NUDGING)) {
            return false;
        }
        try {
            LockSupport.unpark(thread);
        } finally {
            state.getAndAdd(NUDGED);
        }
        return true;
    }
}
