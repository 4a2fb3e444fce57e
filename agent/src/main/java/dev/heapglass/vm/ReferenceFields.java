package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the private state of {@code java.lang.ref} without changing it, and without running a subclass's code. */
public final class ReferenceFields {
    private static final MethodHandle GET = nonVirtualGet();

    // By declaring class: Finalizer and Cleaner each have a second field named "next".
    private static final long NEXT = UNSAFE.objectFieldOffset(Reference.class, "next");
    private static final long QUEUE = UNSAFE.objectFieldOffset(Reference.class, "queue");
    private static final long DISCOVERED = UNSAFE.objectFieldOffset(Reference.class, "discovered");
    private static final long TIMESTAMP = UNSAFE.objectFieldOffset(SoftReference.class, "timestamp");
    private static final long CLOCK = UNSAFE.objectFieldOffset(SoftReference.class, "clock");
    private static final long QUEUE_LENGTH = UNSAFE.objectFieldOffset(ReferenceQueue.class, "queueLength");

    /** Generational ZGC keeps colour in these low bits, even of a null. No heap lies that low. */
    private static final int COLOUR_BITS = 16;

    private static final Class<?> FINAL_REFERENCE = bootClass("java.lang.ref.FinalReference");
    private static final Object ENQUEUED = staticField(ReferenceQueue.class, "ENQUEUED");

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
        return FINAL_REFERENCE.isInstance(reference);
    }

    public static boolean hasNext(Reference<?> reference) {
        return UNSAFE.getReference(reference, NEXT) != null;
    }

    /** Whether {@code discovered} is set. The GC owns that field, so it is read as bits and never as a reference. */
    public static boolean isLinked(Reference<?> reference) {
        return Raw.REFERENCE_BYTES == Integer.BYTES
                ? UNSAFE.getInt(reference, DISCOVERED) != 0
                : UNSAFE.getLong(reference, DISCOVERED) >>> COLOUR_BITS != 0;
    }

    public static boolean isEnqueued(Reference<?> reference) {
        return UNSAFE.getReference(reference, QUEUE) == ENQUEUED;
    }

    /** Whether it has a queue that it has not entered yet. The queues "null" and "enqueued" share one class. */
    public static boolean isRegistered(Reference<?> reference) {
        Object queue = UNSAFE.getReference(reference, QUEUE);
        return queue != null && queue.getClass() != ENQUEUED.getClass();
    }

    /** What {@link #softClock} was when {@code reference} was made or last used. */
    public static long timestamp(SoftReference<?> reference) {
        return UNSAFE.getLong(reference, TIMESTAMP);
    }

    /** When a GC last processed references, in milliseconds of {@link System#nanoTime}'s clock. */
    public static long softClock() {
        return UNSAFE.getLongVolatile(SoftReference.class, CLOCK);
    }

    /** The objects that wait for the finalizer thread. */
    public static long finalizerQueueLength() {
        return UNSAFE.getLongVolatile(staticField(bootClass("java.lang.ref.Finalizer"), "queue"), QUEUE_LENGTH);
    }

    private static MethodHandle nonVirtualGet() {
        try {
            return MethodHandles.privateLookupIn(Reference.class, MethodHandles.lookup())
                    .findSpecial(Reference.class, "get", MethodType.methodType(Object.class), Reference.class);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("java.lang.ref is not open to heapglass", e);
        }
    }

    private static Object staticField(Class<?> type, String name) {
        return Objects.requireNonNull(UNSAFE.getReference(type, UNSAFE.objectFieldOffset(type, name)), name);
    }

    private static Class<?> bootClass(String name) {
        return Objects.requireNonNull(Class.forName(Reference.class.getModule(), name), name);
    }
}
