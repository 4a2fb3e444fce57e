package dev.heapglass.vm;

import jdk.internal.misc.Unsafe;
import jdk.internal.misc.VM;
import org.jspecify.annotations.Nullable;

/** Facts about a thread, read from its fields: a subclass may override the methods that give them. */
public final class ThreadFields {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long ID = UNSAFE.objectFieldOffset(Thread.class, "tid");

    /** Null on JDK 17. */
    static final @Nullable Class<?> VIRTUAL = BootLoader.find("java.lang.VirtualThread");

    private static final long CARRIER = VIRTUAL == null ? 0 : UNSAFE.objectFieldOffset(VIRTUAL, "carrierThread");

    /** From JDK 19 a platform thread keeps its status in an object of this class. */
    private static final @Nullable Class<?> HOLDER = BootLoader.find("java.lang.Thread$FieldHolder");

    private static final long HOLDER_FIELD = HOLDER == null ? 0 : UNSAFE.objectFieldOffset(Thread.class, "holder");
    private static final long STATUS = UNSAFE.objectFieldOffset(HOLDER == null ? Thread.class : HOLDER, "threadStatus");

    private ThreadFields() {}

    public static long id(Thread thread) {
        return UNSAFE.getLong(thread, ID);
    }

    public static boolean isVirtual(Thread thread) {
        return thread.getClass() == VIRTUAL;
    }

    /** The platform thread on which {@code thread} is mounted; null unless it is a mounted virtual thread. */
    public static @Nullable Thread carrier(Thread thread) {
        return isVirtual(thread) ? (Thread) UNSAFE.getReferenceVolatile(thread, CARRIER) : null;
    }

    /** Whether the thread is in a sleep, a wait or a park. */
    public static boolean isWaiting(Thread thread) {
        Object holder = HOLDER == null ? thread : UNSAFE.getReference(thread, HOLDER_FIELD);
        // Only the JDK's final classes of virtual threads have no holder.
        Thread.State state =
                holder == null ? thread.getState() : VM.toThreadState(UNSAFE.getIntVolatile(holder, STATUS));
        return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
    }

    /** Uses up the calling platform thread's park permit, if it has one, and never blocks. */
    public static void takePermit() {
        UNSAFE.park(true, 0);
    }
}
