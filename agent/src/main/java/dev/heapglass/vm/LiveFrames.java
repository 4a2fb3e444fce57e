package dev.heapglass.vm;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * The objects in a stack's frames, from the JDK's package-private {@code LiveStackFrame}. The VM fills those from the
 * same liveness maps that a GC uses, so a local that is never read again is absent.
 */
public final class LiveFrames {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    /** An argument is passed down through neighbouring frames, so a short look back finds most repeats. */
    private static final int LOOK_BACK = 24;

    private final Class<?> primitiveSlot;
    private final Class<?> builtinLoader;
    private final long[] slotArrayOffsets;
    private final Object localsAndOperands;
    private final long extendedOptionOffset;
    private final StackWalker ownStack;

    /** @throws ClassNotFoundException or InternalError if this JDK lacks a class or field that we rely on */
    public LiveFrames() throws ClassNotFoundException {
        Class<?> frame = Class.forName("java.lang.LiveStackFrameInfo");
        Class<?> option = Class.forName("java.lang.StackWalker$ExtendedOption");
        primitiveSlot = Class.forName("java.lang.LiveStackFrame$PrimitiveSlot");
        builtinLoader = Class.forName("jdk.internal.loader.BuiltinClassLoader");
        slotArrayOffsets = new long[] {
            UNSAFE.objectFieldOffset(frame, "locals"),
            UNSAFE.objectFieldOffset(frame, "operands"),
            UNSAFE.objectFieldOffset(frame, "monitors")
        };
        localsAndOperands = UNSAFE.getReference(option, UNSAFE.objectFieldOffset(option, "LOCALS_AND_OPERANDS"));
        extendedOptionOffset = UNSAFE.objectFieldOffset(StackWalker.class, "extendedOption");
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
            ClassLoader loader = declarer.getClassLoader();
            if (loader != null && !builtinLoader.isInstance(loader)) {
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
