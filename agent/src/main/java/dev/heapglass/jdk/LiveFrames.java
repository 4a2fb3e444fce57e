package dev.heapglass.jdk;

import static dev.heapglass.jdk.Raw.UNSAFE;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects in a stack's frames, from the JDK's package-private {@code LiveStackFrame}. The VM fills those from the
 * same liveness maps that a GC uses, so a local that is never read again is absent.
 */
public final class LiveFrames {

    /** An argument is passed down through neighbouring frames, so a short look back finds most repeats. */
    private static final int LOOK_BACK = 24;

    private final Class<?> primitiveSlot;

    private final long[] slotArrayOffsets;
    private final Object localsAndOperands;
    private final long extendedOptionOffset;
    private final StackWalker ownStack;

    /** Needs {@link Feature#LOCALS}. */
    public LiveFrames() throws ClassNotFoundException {
        primitiveSlot = Class.forName("java.lang.LiveStackFrame$PrimitiveSlot");

        slotArrayOffsets = new long[] {
            JdkField.FRAME_LOCALS.offset(), JdkField.FRAME_OPERANDS.offset(), JdkField.FRAME_MONITORS.offset()
        };
        localsAndOperands =
                Objects.requireNonNull(JdkField.LOCALS_AND_OPERANDS.reference(JdkField.LOCALS_AND_OPERANDS.statics()));
        extendedOptionOffset = JdkField.WALKER_OPTION.offset();
        ownStack = newWalker();
    }

    /** What the calling thread's frames hold, below the topmost frame of {@code top}. May repeat an object. */
    public List<Object> below(Class<?> top) {
        return ownStack.walk(new Gathering(top));
    }

    /** What the frames that {@code walker} visits hold. */
    List<Object> all(StackWalker walker) {
        return walker.walk(new Gathering(null));
    }

    /** As {@code LiveStackFrame.getStackWalker}, without the start-up cost of a reflective call. */
    StackWalker newWalker() {
        StackWalker walker =
                StackWalker.getInstance(EnumSet.of(Option.SHOW_HIDDEN_FRAMES, Option.RETAIN_CLASS_REFERENCE));
        UNSAFE.putReferenceVolatile(walker, extendedOptionOffset, localsAndOperands);
        return walker;
    }

    @SuppressWarnings("overloads") // Nobody calls andThen, and one class less is loaded at start-up.
    private final class Gathering implements Function<Stream<StackFrame>, List<Object>>, Consumer<StackFrame> {
        private final List<Object> held = new ArrayList<>();
        private @Nullable Class<?> skipThrough;

        Gathering(@Nullable Class<?> skipThrough) {
            this.skipThrough = skipThrough;
        }

        @Override
        public List<Object> apply(Stream<StackFrame> frames) {
            frames.spliterator().forEachRemaining(this);
            return held;
        }

        @Override
        public void accept(StackFrame frame) {
            Class<?> declarer = frame.getDeclaringClass();
            if (skipThrough != null) {
                skipThrough = declarer == skipThrough ? null : skipThrough;
                return;
            }
            // A running method keeps its class, and so its loader.
            if (!JdkClasses.isPermanent(declarer.getClassLoader())) {
                add(declarer);
            }
            for (long offset : slotArrayOffsets) {
                for (Object slot : (Object[]) UNSAFE.getReference(frame, offset)) {
                    if (slot != null && !primitiveSlot.isInstance(slot)) {
                        add(slot);
                    }
                }
            }
        }

        private void add(Object object) {
            for (int i = Math.max(0, held.size() - LOOK_BACK); i < held.size(); i++) {
                if (held.get(i) == object) {
                    return;
                }
            }
            held.add(object);
        }
    }
}
