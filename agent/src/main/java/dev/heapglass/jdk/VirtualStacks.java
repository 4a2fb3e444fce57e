package dev.heapglass.jdk;

import static dev.heapglass.jdk.Raw.UNSAFE;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the frames of unmounted virtual threads: from their bitmaps if it can, or else with a StackWalker. For one thread. */
public final class VirtualStacks {
    public enum Outcome {
        READ,

        /** Or someone else is reading it. */
        MOUNTED,

        /** It needs a StackWalker, and the allowance for that is used up. */
        TOO_COSTLY
    }

    private final LiveFrames frames = new LiveFrames();
    private final @Nullable ChunkBitmaps bitmaps = ChunkBitmaps.ifReadable();
    private final VirtualThreadHold hold = new VirtualThreadHold();
    private final Object scope =
            Objects.requireNonNull(JdkField.VIRTUAL_SCOPE.reference(JdkField.VIRTUAL_SCOPE.statics()));
    private final Locals locals = new Locals();
    private final Function<Thread, Outcome> gather = this::gather;
    private final Allowance allowance;

    private VirtualStacks(Allowance allowance) throws ReflectiveOperationException {
        this.allowance = allowance;
    }

    /** Null if the feature is off. Ask only once a virtual thread exists, or this starts the JDK's scheduler. */
    public static @Nullable VirtualStacks ifReadable(Allowance allowance) {
        try {
            return Feature.LOCALS.isOn() && Feature.VIRTUAL_LOCALS.isOn() ? new VirtualStacks(allowance) : null;
        } catch (ReflectiveOperationException e) {
            Feature.VIRTUAL_LOCALS.switchOff("this JDK schedules them in another way (" + e + ")");
            return null;
        }
    }

    /** Hands over all that the thread's frames hold, or nothing. It does so once the thread may run again. */
    public Outcome read(Thread thread, Consumer<Object> local) {
        try {
            Outcome outcome = hold.hasFrames(thread) ? hold.whileUnmounted(thread, gather) : Outcome.READ;
            for (int i = 0; outcome == Outcome.READ && i < locals.size(); i++) {
                local.accept(locals.get(i));
            }
            return outcome == null ? Outcome.MOUNTED : outcome;
        } finally {
            allowance.spend(locals.garbageBytes());
            locals.clear();
        }
    }

    private Outcome gather(Thread thread) {
        return (bitmaps != null && bitmaps.read(thread, locals)) || walk(thread) ? Outcome.READ : Outcome.TOO_COSTLY;
    }

    private boolean walk(Thread thread) {
        long bytes = allowance.bytesLeft();
        if (bytes <= 0) {
            return false;
        }
        StackWalker walker = frames.newWalker();
        UNSAFE.putReference(walker, JdkField.WALKER_SCOPE.offset(), scope);
        UNSAFE.putReferenceVolatile(
                walker, JdkField.WALKER_CONTINUATION.offset(), JdkField.CONTINUATION.reference(thread));
        return frames.all(walker, locals, bytes);
    }
}
