package dev.heapglass.jdk;

import static dev.heapglass.jdk.Raw.UNSAFE;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects in a stack's frames, from the JDK's package-private {@code LiveStackFrame}. The VM fills those from the
 * same liveness maps that a GC uses, so a local that is never read again is absent.
 */
public final class LiveFrames {
    // What a StackWalker allocates, with compressed references. Wide ones add half.
    private static final int STACK_BYTES = 1200;
    private static final int FRAME_BYTES = 140;
    private static final int PRIMITIVE_BYTES = 24;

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

    /**
     * Adds what the calling thread's frames hold, below the topmost frame of {@code top}. Returns false if it gave up at
     * one of the limits.
     */
    public boolean below(Class<?> top, Locals locals, long maxObjects, long maxGarbageBytes) {
        return ownStack.walk(new Gathering(top, locals, maxObjects, maxGarbageBytes));
    }

    /** The same for all the frames that {@code walker} visits. */
    boolean all(StackWalker walker, Locals locals, long maxGarbageBytes) {
        return walker.walk(new Gathering(null, locals, Long.MAX_VALUE, maxGarbageBytes));
    }

    /** As {@code LiveStackFrame.getStackWalker}, without the start-up cost of a reflective call. */
    StackWalker newWalker() {
        StackWalker walker =
                StackWalker.getInstance(EnumSet.of(Option.SHOW_HIDDEN_FRAMES, Option.RETAIN_CLASS_REFERENCE));
        UNSAFE.putReferenceVolatile(walker, extendedOptionOffset, localsAndOperands);
        return walker;
    }

    @SuppressWarnings("overloads") // Nobody calls andThen, and one class less is loaded at start-up.
    private final class Gathering implements Function<Stream<StackFrame>, Boolean>, Consumer<StackFrame> {
        private final Locals locals;
        private final long maxObjects;
        private final long maxGarbageBytes;
        private @Nullable Class<?> skipThrough;

        Gathering(@Nullable Class<?> skipThrough, Locals locals, long maxObjects, long maxGarbageBytes) {
            this.skipThrough = skipThrough;
            this.locals = locals;
            this.maxObjects = maxObjects;
            this.maxGarbageBytes = maxGarbageBytes;
        }

        @Override
        public Boolean apply(Stream<StackFrame> frames) {
            locals.addGarbage(scaled(STACK_BYTES));
            Spliterator<StackFrame> rest = frames.spliterator();
            while (locals.size() <= maxObjects && locals.garbageBytes() <= maxGarbageBytes) {
                if (!rest.tryAdvance(this)) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public void accept(StackFrame frame) {
            locals.addGarbage(scaled(FRAME_BYTES));
            Class<?> declarer = frame.getDeclaringClass();
            if (skipThrough != null) {
                skipThrough = declarer == skipThrough ? null : skipThrough;
                return;
            }
            locals.addClass(declarer);
            for (long offset : slotArrayOffsets) {
                for (Object slot : (Object[]) UNSAFE.getReference(frame, offset)) {
                    locals.addGarbage(Raw.REFERENCE_BYTES);
                    if (primitiveSlot.isInstance(slot)) {
                        locals.addGarbage(PRIMITIVE_BYTES);
                    } else if (slot != null) {
                        locals.add(slot);
                    }
                }
            }
        }

        private int scaled(int bytes) {
            return bytes * (4 + Raw.REFERENCE_BYTES) / 8;
        }
    }
}
