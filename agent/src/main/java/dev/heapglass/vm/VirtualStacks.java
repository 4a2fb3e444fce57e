package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reads the frames of unmounted virtual threads, by the protocol of {@code VirtualThread.tryGetStackTrace} in JDK 21 to
 * 25: the thread's SUSPENDED bit keeps it from being mounted while its continuation is walked.
 */
public final class VirtualStacks {
    private final LiveFrames frames;
    private final long stateOffset;
    private final long permitOffset;
    private final long continuationOffset;
    private final long walkerContinuationOffset = Raw.fieldOffset(StackWalker.class, "continuation");
    private final long walkerScopeOffset = Raw.fieldOffset(StackWalker.class, "contScope");
    private final Object scope;
    private final int suspended;
    private final BitSet frameless;
    private final BitSet parked;
    private final BitSet unmounted;

    /** @throws ReflectiveOperationException or InternalError if this JDK's virtual threads follow another protocol */
    public VirtualStacks(LiveFrames frames) throws ReflectiveOperationException {
        Class<?> type = Class.forName("java.lang.VirtualThread");
        Objects.requireNonNull(type.getDeclaredMethod("tryGetStackTrace"));
        this.frames = frames;
        stateOffset = Raw.fieldOffset(type, "state");
        permitOffset = Raw.fieldOffset(type, "parkPermit");
        continuationOffset = Raw.fieldOffset(type, "cont");
        scope = UNSAFE.getReference(type, Raw.fieldOffset(type, "VTHREAD_SCOPE"));
        suspended = UNSAFE.getInt(type, Raw.fieldOffset(type, "SUSPENDED"));
        frameless = states(type, "NEW", "STARTED", "TERMINATED");
        parked = states(type, "PARKED", "TIMED_PARKED");
        unmounted = states(type, "RUNNABLE", "UNPARKED", "YIELDED", "BLOCKED", "UNBLOCKED", "WAIT", "TIMED_WAIT");
        unmounted.or(parked);
    }

    /** Those of the named states that this release has. */
    private static BitSet states(Class<?> type, String... names) {
        BitSet states = new BitSet();
        for (var field : type.getDeclaredFields()) {
            if (List.of(names).contains(field.getName())) {
                states.set(UNSAFE.getInt(type, UNSAFE.staticFieldOffset(field)));
            }
        }
        return states;
    }

    /** What the frames of a virtual thread hold; null if it is mounted, or someone else is reading it. */
    public @Nullable List<Object> locals(Thread thread) {
        int state = UNSAFE.getIntVolatile(thread, stateOffset);
        if (frameless.get(state)) {
            return List.of();
        }
        StackWalker walker = frames.newWalker();
        UNSAFE.putReference(walker, walkerScopeOffset, scope);
        UNSAFE.putReferenceVolatile(walker, walkerContinuationOffset, UNSAFE.getReference(thread, continuationOffset));
        if (!unmounted.get(state) || !UNSAFE.compareAndSetInt(thread, stateOffset, state, state | suspended)) {
            return null;
        }
        try {
            return frames.all(walker);
        } finally {
            UNSAFE.putIntVolatile(thread, stateOffset, state);
            if (!parked.get(state) || UNSAFE.getBooleanVolatile(thread, permitOffset)) {
                resubmitIfWoken(thread);
            }
        }
    }

    /**
     * A wake-up that came while the thread was suspended has not scheduled it. The rules for making up for that differ
     * between releases, and the JDK applies its own after each stack trace. Giving up would leave the thread asleep.
     */
    @SuppressWarnings("ReturnValueIgnored") // Called for what it does afterwards.
    private static void resubmitIfWoken(Thread thread) {
        while (true) {
            try {
                thread.getStackTrace();
                return;
            } catch (OutOfMemoryError e) {
                LockSupport.parkNanos(10_000_000);
            }
        }
    }
}
