package dev.heapglass.jdk;

import static dev.heapglass.jdk.Raw.UNSAFE;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the frames of unmounted virtual threads. For one thread. */
public final class VirtualStacks {
    private final LiveFrames frames = new LiveFrames();
    private final VirtualThreadHold hold = new VirtualThreadHold();
    private final Object scope =
            Objects.requireNonNull(JdkField.VIRTUAL_SCOPE.reference(JdkField.VIRTUAL_SCOPE.statics()));

    private VirtualStacks() throws ReflectiveOperationException {}

    /** Null if the feature is off. Ask only once a virtual thread exists, or this starts the JDK's scheduler. */
    public static @Nullable VirtualStacks ifReadable() {
        try {
            return Feature.LOCALS.isOn() && Feature.VIRTUAL_LOCALS.isOn() ? new VirtualStacks() : null;
        } catch (ReflectiveOperationException e) {
            Feature.VIRTUAL_LOCALS.switchOff("this JDK schedules them in another way (" + e + ")");
            return null;
        }
    }

    /** What the frames of a virtual thread hold; null if it is mounted, or someone else is reading it. */
    public @Nullable List<Object> locals(Thread thread) {
        return hold.hasFrames(thread) ? hold.whileUnmounted(thread, this::walk) : List.of();
    }

    private List<Object> walk(Thread thread) {
        StackWalker walker = frames.newWalker();
        UNSAFE.putReference(walker, JdkField.WALKER_SCOPE.offset(), scope);
        UNSAFE.putReferenceVolatile(
                walker, JdkField.WALKER_CONTINUATION.offset(), JdkField.CONTINUATION.reference(thread));
        return frames.all(walker);
    }
}
