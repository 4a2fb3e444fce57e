package dev.heapglass.stacks;

import dev.heapglass.base.AgentThread;
import dev.heapglass.base.HeapUse;
import dev.heapglass.hook.Blocking;
import dev.heapglass.jdk.LiveFrames;
import dev.heapglass.jdk.ParkLoops;
import dev.heapglass.jdk.ThreadFields;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Decides, on a host's thread that is about to block, whether it publishes its locals. Publishing takes tens of
 * microseconds; a call that does not publish reads the clock and writes its own slot.
 */
final class Publisher implements Blocking.Listener {
    /** So many calls at the start of a streak always publish. */
    private static final int RARE_STREAK = 4;

    /** So many publish while there is time to spare. Later ones must also be {@link #REFRESH_NANOS} apart. */
    private static final int SHORT_STREAK = 256;

    private static final long REFRESH_NANOS = 50_000_000;

    /** A sleep this long always publishes: it is known to be rare beforehand. */
    private static final long LONG_SLEEP_MILLIS = 1000;

    /** Optional publications get one part in this many of one core's time, between all threads. */
    private static final int SPARE_TIME_DIVISOR = 500;

    /** How far ahead they may spend it: 20 ms of publishing. */
    private static final long CREDIT_NANOS = 10_000_000_000L;

    /** A thread that was descheduled while it published did not use all that time. */
    private static final long MAX_CHARGE_NANOS = 1_000_000;

    private static final long MAX_RESERVE_BYTES = 256 << 20;

    private final LiveFrames frames;
    private final ThreadSlots slots = new ThreadSlots();

    /** The moment up to which spare time has been spent. */
    private final AtomicLong spentUntil = new AtomicLong(System.nanoTime());

    private volatile boolean requested;
    private volatile long requestNanos;

    private Publisher(LiveFrames frames) {
        this.frames = frames;
    }

    /** Starts listening, after a publication that loads every class it needs: a host's thread may be in a class loader. */
    static Publisher start() throws ClassNotFoundException {
        Publisher publisher = new Publisher(new LiveFrames());
        ThreadSlot rehearsal = new ThreadSlot(keyOf(Thread.currentThread()), 0);
        rehearsal.publication = new Publication(0, 0, publisher.frames.below(Publisher.class), null);
        Blocking.listen(publisher);
        return publisher;
    }

    void stop() {
        Blocking.listen(null);
    }

    /** Until {@link #endRequest}, every thread publishes once more when it next blocks. */
    void request(long nanos) {
        requestNanos = nanos;
        requested = true;
    }

    void endRequest() {
        requested = false;
    }

    /** The slot that {@code thread} publishes to, if it has one. */
    @Nullable
    ThreadSlot slotOf(Thread thread) {
        return slots.find(keyOf(thread));
    }

    /**
     * Nudges a thread that has been parked since before we came. Its old code cannot take back a permit that arrives
     * just as it wakes, which {@code java.util.concurrent} allows for and causes itself; so this is tried only once.
     */
    boolean nudgeStranger(Thread thread, long nanos) {
        if (!ThreadFields.isWaiting(thread) || !ParkLoops.holds(thread)) {
            return false;
        }
        slots.findOrAdd(keyOf(thread), nanos);
        LockSupport.unpark(thread);
        return true;
    }

    /** A virtual thread blocks on its carrier only for a while, so those of one carrier share a slot. */
    private static long keyOf(Thread thread) {
        Thread carrier = ThreadFields.carrier(thread);
        return carrier == null ? ThreadFields.id(thread) : -ThreadFields.id(carrier);
    }

    /** Elsewhere a virtual thread unmounts, and a walk reads it directly. */
    private static boolean mayPin(int kind) {
        return kind == Blocking.WAIT || kind == Blocking.FILE || kind == Blocking.STDIN;
    }

    @Override
    public void entering(int kind, long sleepMillis) {
        Thread thread = Thread.currentThread();
        if (thread instanceof AgentThread || (ThreadFields.isVirtual(thread) && !mayPin(kind))) {
            return;
        }
        long now = System.nanoTime();
        ThreadSlot slot = slotOf(thread);
        if (slot == null) {
            slot = addSlot(thread, now);
        }
        if (slot == null) {
            return;
        }
        if (slot.publishing) {
            slot.parkedWhilePublishing |= kind == Blocking.PARK || ThreadFields.isVirtual(thread);
            return;
        }
        int streak = slot.count(kind, now);
        boolean due = streak <= RARE_STREAK || sleepMillis >= LONG_SLEEP_MILLIS || isAskedFor(slot);
        slot.enter(kind, (due || canSpareTime(slot, streak, now)) && publish(slot, thread, now, !due));
    }

    private @Nullable ThreadSlot addSlot(Thread thread, long now) {
        try {
            return heapHasRoom() ? slots.findOrAdd(keyOf(thread), now) : null;
        } catch (VirtualMachineError outOfMemoryOrStack) {
            return null;
        }
    }

    /** Whether a walk has asked, and the slot's thread has not answered yet. */
    boolean isAskedFor(ThreadSlot slot) {
        return requested && slot.lastAttemptNanos - requestNanos < 0;
    }

    private boolean canSpareTime(ThreadSlot slot, int streak, long now) {
        if (streak > SHORT_STREAK && now - slot.lastAttemptNanos < REFRESH_NANOS) {
            return false;
        }
        // Threads that block all the time leave half of the credit to those that do not.
        return spentUntil.get() - now < (streak > SHORT_STREAK ? CREDIT_NANOS / 2 : CREDIT_NANOS);
    }

    private boolean publish(ThreadSlot slot, Thread thread, long now, boolean optional) {
        slot.publishing = true;
        try {
            if (!heapHasRoom()) {
                return false;
            }
            slot.publication =
                    new Publication(ThreadFields.id(thread), now, frames.below(Blocking.class), slot.publication);
            return true;
        } catch (VirtualMachineError | LinkageError | RuntimeException notTheHostsProblem) {
            return false;
        } finally {
            slot.publishing = false;
            slot.lastAttemptNanos = now;
            if (slot.parkedWhilePublishing) {
                slot.parkedWhilePublishing = false;
                LockSupport.unpark(thread);
            }
            if (optional) {
                charge(now);
            }
        }
    }

    /** Two threads may overwrite each other's charge, which errs by one publication. */
    private void charge(long start) {
        long cost = Math.min(System.nanoTime() - start, MAX_CHARGE_NANOS);
        spentUntil.set(start + Math.max(0, spentUntil.get() - start) + cost * SPARE_TIME_DIVISOR);
    }

    /** Catching OutOfMemoryError is not enough: the JVM may be set to exit on it. A collector cannot fill the last part. */
    static boolean heapHasRoom() {
        return HeapUse.freeBytes() > Math.min(HeapUse.maxBytes() / 20, MAX_RESERVE_BYTES);
    }

    @Override
    public void unparked() {
        ThreadSlot slot = slotOf(Thread.currentThread());
        if (slot != null) {
            slot.leavePark();
        }
    }

    @Override
    public void left() {
        ThreadSlot slot = slotOf(Thread.currentThread());
        if (slot != null && !slot.publishing) {
            slot.leaveIo();
        }
    }

    @Override
    public void exiting() {
        long id = ThreadFields.id(Thread.currentThread());
        slots.remove(id);
        slots.remove(-id);
    }
}
