package dev.heapglass.jdk;

import static dev.heapglass.jdk.Raw.UNSAFE;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an unmounted virtual thread from being mounted for a moment.
 *
 * <p>On its way to a resting state such as PARKED, a thread passes through a state such as PARKING. Nobody schedules it
 * then: a waker only leaves a permit, and {@code VirtualThread.afterYield} looks for one once it has set the resting state.
 * We put the thread back into the passing state, and afterwards do what {@code afterYield} does.
 */
final class VirtualThreadHold {
    /** In place of a state that this release does not have. */
    private static final int ABSENT = -1;

    private static final long RETRY_NANOS = 10_000_000;

    private final long stateOffset = JdkField.VIRTUAL_STATE.offset();
    private final int fresh = number(JdkField.STATE_NEW);
    private final int started = number(JdkField.STATE_STARTED);
    private final int terminated = number(JdkField.STATE_TERMINATED);
    private final int parked = number(JdkField.STATE_PARKED);
    private final int timedParked = number(JdkField.STATE_TIMED_PARKED);
    private final int unparked = number(JdkField.STATE_UNPARKED);
    private final int blocked = number(JdkField.STATE_BLOCKED);
    private final int unblocked = number(JdkField.STATE_UNBLOCKED);
    private final int waiting = number(JdkField.STATE_WAIT);
    private final int timedWaiting = number(JdkField.STATE_TIMED_WAIT);
    private final Map<Integer, Integer> passingByResting = new HashMap<>();
    private final Method submit = method("submitRunContinuation");
    private final @Nullable Method timedWaitLock = timedWaiting == ABSENT ? null : method("timedWaitLock");

    VirtualThreadHold() throws NoSuchMethodException {
        passingByResting.put(parked, number(JdkField.STATE_PARKING));
        passingByResting.put(timedParked, number(JdkField.STATE_TIMED_PARKING));
        passingByResting.put(blocked, number(JdkField.STATE_BLOCKING));
        passingByResting.put(waiting, number(JdkField.STATE_WAITING));
        passingByResting.put(timedWaiting, number(JdkField.STATE_TIMED_WAITING));
        for (int runnable : new int[] {unparked, unblocked, number(JdkField.STATE_YIELDED)}) {
            passingByResting.put(runnable, number(JdkField.STATE_YIELDING));
        }
    }

    boolean hasFrames(Thread thread) {
        int state = UNSAFE.getIntVolatile(thread, stateOffset);
        return state != fresh && state != started && state != terminated;
    }

    /** What {@code action} returns; null, without running it, if the thread is mounted or someone else holds it. */
    <T> @Nullable T whileUnmounted(Thread thread, Function<Thread, T> action) {
        int resting = UNSAFE.getIntVolatile(thread, stateOffset);
        if (resting != timedWaiting || timedWaitLock == null) {
            return hold(thread, resting, action);
        }
        // A wait's timeout leaves no permit. It takes this lock instead, so it comes before us or after.
        synchronized (Objects.requireNonNull(call(timedWaitLock, thread))) {
            return hold(thread, resting, action);
        }
    }

    private <T> @Nullable T hold(Thread thread, int resting, Function<Thread, T> action) {
        Integer passing = passingByResting.get(resting);
        if (passing == null || !change(thread, resting, passing)) {
            return null;
        }
        try {
            return action.apply(thread);
        } finally {
            UNSAFE.putIntVolatile(thread, stateOffset, resting);
            if (becomesRunnable(thread, resting)) {
                call(submit, thread);
            }
        }
    }

    /** Acts on a wake-up that came while the thread was held, and says whether it must be scheduled. */
    private boolean becomesRunnable(Thread thread, int resting) {
        if (resting == parked || resting == timedParked) {
            return JdkField.PARK_PERMIT.isSetIn(thread) && change(thread, resting, unparked);
        } else if (resting == blocked) {
            return JdkField.BLOCK_PERMIT.isSetIn(thread) && change(thread, blocked, unblocked);
        } else if (resting != waiting && resting != timedWaiting) {
            // It was runnable, and its task may have come up meanwhile and done nothing.
            return true;
        } else if (JdkField.NOTIFIED.isSetIn(thread) && change(thread, resting, blocked)) {
            return becomesRunnable(thread, blocked);
        }
        boolean interruptible = !JdkField.INTERRUPTIBLE_WAIT.isUsable() || JdkField.INTERRUPTIBLE_WAIT.isSetIn(thread);
        return interruptible && JdkField.INTERRUPTED.isSetIn(thread) && change(thread, resting, unblocked);
    }

    private boolean change(Thread thread, int from, int to) {
        return UNSAFE.compareAndSetInt(thread, stateOffset, from, to);
    }

    /** Waits for memory if it must: giving up would leave the thread asleep for good. */
    private static @Nullable Object call(Method method, Thread thread) {
        while (true) {
            try {
                return method.invoke(thread);
            } catch (ReflectiveOperationException e) {
                if (!(e.getCause() instanceof OutOfMemoryError)) {
                    // A scheduler that has been shut down would not have run the thread anyway.
                    return null;
                }
            } catch (OutOfMemoryError e) {
                // Tried again below.
            }
            LockSupport.parkNanos(RETRY_NANOS);
        }
    }

    private static int number(JdkField state) {
        return state.isUsable() ? state.intIn(state.statics()) : ABSENT;
    }

    private static Method method(String name) throws NoSuchMethodException {
        Method method = JdkField.VIRTUAL_STATE.declarer().getDeclaredMethod(name);
        method.setAccessible(true);
        return method;
    }
}
