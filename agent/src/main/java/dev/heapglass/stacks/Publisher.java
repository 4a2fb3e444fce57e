package dev.heapglass.stacks;

import dev.heapglass.base.AgentThread;
import dev.heapglass.hook.Blocking;
import dev.heapglass.jdk.Allowance;
import dev.heapglass.jdk.LiveFrames;
import dev.heapglass.jdk.Locals;
import dev.heapglass.jdk.ParkLoops;
import dev.heapglass.jdk.Privileged;
import dev.heapglass.jdk.ThreadFields;
import dev.heapglass.stacks.PublishingBudget.Claim;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Decides, on a host's thread that is about to block, whether it publishes its locals. Publishing takes about a
 * microsecond for each frame; a call that does not publish reads the clock and writes its own slot.
 */
final class Publisher implements Blocking.Listener {
    /** So many calls at the start of a streak are rare. */
    private static final int RARE_STREAK = 4;

    /** Calls after so many are frequent, and publish at most every {@link #REFRESH_NANOS}. */
    private static final int SHORT_STREAK = 256;

    private static final long REFRESH_NANOS = 50_000_000;

    /** A sleep this long is known to be rare beforehand. */
    private static final long LONG_SLEEP_MILLIS = 1000;

    /** A thread is new for this long after it first blocks. */
    private static final long NEW_NANOS = 1_000_000_000;

    /** Paid before a publication and settled after it, so that a crowd of threads cannot all spend the same credit. */
    private static final long DEPOSIT_NANOS = 200_000;

    private static final long DEPOSIT_BYTES = 32 << 10;

    /** A thread that was descheduled while it published is charged for its work, at several times the usual rate. */
    private static final long MAX_NANOS_PER_GARBAGE_BYTE = 30;

    /** Bounds the delay of one call: about 15,000 frames, or 20 ms. */
    private static final long MAX_GARBAGE_BYTES = 4 << 20;

    private final LiveFrames frames;
    private final ThreadSlots slots = new ThreadSlots();
    private final PublishingBudget budget = new PublishingBudget();

    /** This thread and older ones, such as main, never count as new. */
    private final long starterId = ThreadFields.id(Thread.currentThread());

    private volatile @Nullable WalkRequest request;

    private Publisher(LiveFrames frames) {
        this.frames = frames;
    }

    /** Starts listening, after a publication that loads every class it needs: a host's thread may be in a class loader. */
    static Publisher start() throws ClassNotFoundException {
        Publisher publisher = new Publisher(new LiveFrames());
        Thread thread = Thread.currentThread();
        long now = System.nanoTime();
        ThreadSlot rehearsal = new ThreadSlot(keyOf(thread), now);
        publisher.frames.below(Publisher.class, new Locals(), Long.MAX_VALUE, Long.MAX_VALUE);
        publisher.publish(rehearsal, Blocking.PARK, 1, null, now);
        publisher.budget.release(rehearsal.keptBytes());
        Blocking.listen(publisher);
        return publisher;
    }

    void stop() {
        Blocking.listen(null);
    }

    /** While there is a request, every thread publishes once more when it next blocks. */
    void serve(@Nullable WalkRequest next) {
        request = next;
    }

    /** The slot that {@code thread} publishes to, if it has one. */
    @Nullable
    ThreadSlot slotOf(Thread thread) {
        return slots.find(keyOf(thread));
    }

    /**
     * Nudges a thread that has been parked in a loop of the JDK's since before we came. Its old code cannot take back a
     * permit that arrives just as it wakes, which {@code java.util.concurrent} allows for and causes itself; so this is
     * tried only once.
     */
    void nudgeStranger(Thread thread, long nanos) {
        slots.findOrAdd(keyOf(thread), nanos);
        LockSupport.unpark(thread);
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
        int rank = sleepMillis >= LONG_SLEEP_MILLIS ? 1 : streak;
        WalkRequest current = request;
        WalkRequest asker = current != null && current.awaits(slot) ? current : null;
        boolean due = asker != null || rank <= SHORT_STREAK || now - slot.lastAttemptNanos >= REFRESH_NANOS;
        slot.enter(kind, due && publish(slot, kind, rank, asker, now));
    }

    private @Nullable ThreadSlot addSlot(Thread thread, long now) {
        try {
            return Allowance.spareBytes() > 0 ? slots.findOrAdd(keyOf(thread), now) : null;
        } catch (VirtualMachineError outOfMemoryOrStack) {
            return null;
        }
    }

    /** @param rank the call's place in its streak */
    private Claim claim(Thread thread, ThreadSlot slot, int kind, int rank, long now) {
        boolean rare = rank <= RARE_STREAK && !(kind == Blocking.PARK && ParkLoops.holds(thread));
        if (now - slot.firstNanos < NEW_NANOS && ThreadFields.id(thread) > starterId) {
            return rare ? Claim.NEW_RARE : Claim.NEW_ROUTINE;
        }
        return rare ? Claim.RARE : rank <= SHORT_STREAK ? Claim.ROUTINE : Claim.FREQUENT;
    }

    /** Returns whether the slot now has a publication of this call. */
    private boolean publish(ThreadSlot slot, int kind, int rank, @Nullable WalkRequest asker, long now) {
        slot.publishing = true;
        try {
            return new Privileged<Boolean>() {
                @Override
                public Boolean run() {
                    Claim claim = claim(Thread.currentThread(), slot, kind, rank, now);
                    if (asker != null && asker.allowance.bytesLeft() > 0) {
                        return publishAsked(slot, claim, asker, now);
                    }
                    return budget.hasTime(claim, now) && publishUnasked(slot, claim, now);
                }
            }.call();
        } catch (VirtualMachineError | LinkageError | RuntimeException notTheHostsProblem) {
            return false;
        } finally {
            slot.publishing = false;
            slot.lastAttemptNanos = now;
            if (asker != null) {
                slot.answeredNanos = asker.nanos;
            }
            if (slot.parkedWhilePublishing) {
                slot.parkedWhilePublishing = false;
                LockSupport.unpark(Thread.currentThread());
            }
        }
    }

    private boolean publishUnasked(ThreadSlot slot, Claim claim, long now) {
        long maxObjects = (budget.bytesLeft(claim) + slot.keptBytes()) / Publication.BYTES_PER_OBJECT;
        long maxGarbageBytes = maxObjects == 0 ? 0 : Math.min(MAX_GARBAGE_BYTES, Allowance.spareBytes() / 2);
        if (maxGarbageBytes <= 0) {
            return false;
        }
        Locals locals = new Locals();
        budget.spendTime(claim, DEPOSIT_NANOS, now);
        try {
            return frames.below(Blocking.class, locals, maxObjects, maxGarbageBytes) && keep(slot, claim, locals, now);
        } finally {
            long nanos = Math.min(System.nanoTime() - now, locals.garbageBytes() * MAX_NANOS_PER_GARBAGE_BYTE);
            budget.spendTime(claim, nanos - DEPOSIT_NANOS, now);
        }
    }

    private boolean publishAsked(ThreadSlot slot, Claim claim, WalkRequest asker, long now) {
        // Half for reading the frames, and half for the references.
        long maxBytes = Math.min(MAX_GARBAGE_BYTES, asker.allowance.bytesLeft() / 2);
        Locals locals = new Locals();
        asker.allowance.spend(DEPOSIT_BYTES);
        try {
            if (!frames.below(Blocking.class, locals, maxBytes / Publication.BYTES_PER_OBJECT, maxBytes)) {
                return false;
            }
            boolean kept = keep(slot, claim, locals, now);
            if (!kept) {
                asker.hold(slot, newPublication(slot, locals, now));
            }
            return kept;
        } finally {
            asker.allowance.spend(locals.garbageBytes() + Publication.bytesFor(locals.size()) - DEPOSIT_BYTES);
        }
    }

    private boolean keep(ThreadSlot slot, Claim claim, Locals locals, long now) {
        long bytes = Publication.bytesFor(locals.size());
        if (!budget.tryKeep(claim, bytes - slot.keptBytes())) {
            return false;
        }
        try {
            slot.publication = newPublication(slot, locals, now);
            return true;
        } finally {
            // Nothing, unless there was no memory for it.
            budget.release(bytes - slot.keptBytes());
        }
    }

    private static Publication newPublication(ThreadSlot slot, Locals locals, long now) {
        return new Publication(ThreadFields.id(Thread.currentThread()), now, locals, slot.publication);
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
        forget(id);
        forget(-id);
    }

    private void forget(long key) {
        ThreadSlot slot = slots.remove(key);
        if (slot != null) {
            budget.release(slot.keptBytes());
        }
    }
}
