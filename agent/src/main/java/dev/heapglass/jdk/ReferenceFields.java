package dev.heapglass.jdk;

import static dev.heapglass.jdk.Raw.UNSAFE;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the private state of {@code java.lang.ref} without changing it, and without running a subclass's code. */
public final class ReferenceFields {
    private static final MethodHandle GET = nonVirtualGet();

    /** False if the state cannot be read. Every reference then counts as active, and every soft one as just used. */
    private static final boolean READABLE = Feature.REFERENCE_STATES.isOn();

    private static final long NEXT = READABLE ? JdkField.REFERENCE_NEXT.offset() : 0;
    private static final long TIMESTAMP = READABLE ? JdkField.SOFT_TIMESTAMP.offset() : 0;

    /** Generational ZGC keeps colour in these low bits, even of a null. No heap lies that low. */
    private static final int COLOUR_BITS = 16;

    private static final @Nullable Class<?> FINAL_REFERENCE = BootLoader.find("java.lang.ref.FinalReference");

    private ReferenceFields() {}

    /**
     * The referent, read by {@code Reference.get} itself. That keeps it alive through a concurrent marking under way,
     * which a compiled read through Unsafe does not. An override is bypassed, so a soft timestamp stays as it is.
     */
    public static @Nullable Object referent(Reference<?> reference) {
        try {
            return (Object) GET.invokeExact(reference);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException("Reference.get threw a checked exception", e);
        }
    }

    public static boolean isFinal(Reference<?> reference) {
        return FINAL_REFERENCE != null && FINAL_REFERENCE.isInstance(reference);
    }

    public static boolean hasNext(Reference<?> reference) {
        return READABLE && UNSAFE.getReference(reference, NEXT) != null;
    }

    /** Whether {@code discovered} is set. The GC owns that field, so it is read as bits and never as a reference. */
    public static boolean isLinked(Reference<?> reference) {
        long discovered = JdkField.REFERENCE_DISCOVERED.offset();
        return Raw.REFERENCE_BYTES == Integer.BYTES
                ? UNSAFE.getInt(reference, discovered) != 0
                : UNSAFE.getLong(reference, discovered) >>> COLOUR_BITS != 0;
    }

    public static boolean isEnqueued(Reference<?> reference) {
        return JdkField.REFERENCE_QUEUE.reference(reference) == staticValue(JdkField.ENQUEUED);
    }

    /** Whether it has a queue that it has not entered yet. The queues "null" and "enqueued" share one class. */
    public static boolean isRegistered(Reference<?> reference) {
        Object queue = JdkField.REFERENCE_QUEUE.reference(reference);
        return queue != null
                && queue.getClass() != staticValue(JdkField.ENQUEUED).getClass();
    }

    /** What {@link #softClock} was when {@code reference} was made or last used. */
    public static long timestamp(SoftReference<?> reference) {
        return READABLE ? UNSAFE.getLong(reference, TIMESTAMP) : Long.MAX_VALUE;
    }

    /** When a GC last processed references, in milliseconds of {@link System#nanoTime}'s clock. */
    public static long softClock() {
        return READABLE ? JdkField.SOFT_CLOCK.longIn(SoftReference.class) : 0;
    }

    /** The objects that wait for the finalizer thread. */
    public static long finalizerQueueLength() {
        return JdkField.QUEUE_LENGTH.longIn(staticValue(JdkField.FINALIZER_QUEUE));
    }

    private static MethodHandle nonVirtualGet() {
        try {
            return MethodHandles.privateLookupIn(Reference.class, MethodHandles.lookup())
                    .findSpecial(Reference.class, "get", MethodType.methodType(Object.class), Reference.class);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("java.lang.ref is not open to heapglass", e);
        }
    }

    private static Object staticValue(JdkField field) {
        return Objects.requireNonNull(field.reference(field.declarer()));
    }
}
