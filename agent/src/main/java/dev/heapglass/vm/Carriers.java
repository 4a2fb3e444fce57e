package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

import org.jspecify.annotations.Nullable;

/** Platform threads as the VM knows them. Runs no method that a thread's class could override. */
public final class Carriers {
    private static final long ID = Raw.fieldOffset(Thread.class, "tid");
    private static final @Nullable Class<?> VIRTUAL_THREAD = virtualThreadClass();
    private static final long CARRIER = VIRTUAL_THREAD == null ? 0 : Raw.fieldOffset(VIRTUAL_THREAD, "carrierThread");

    private Carriers() {}

    /** The platform thread that runs the caller. A virtual thread stays on it until it next blocks or yields. */
    public static Thread current() {
        Thread thread = Thread.currentThread();
        return thread.getClass() == VIRTUAL_THREAD && UNSAFE.getReference(thread, CARRIER) instanceof Thread carrier
                ? carrier
                : thread;
    }

    /** 0 while a native thread that attaches to the JVM is still in its own constructor. */
    public static long id(Thread thread) {
        return UNSAFE.getLong(thread, ID);
    }

    private static @Nullable Class<?> virtualThreadClass() {
        try {
            return Class.forName("java.lang.VirtualThread", false, null);
        } catch (ClassNotFoundException beforeJdk19) {
            return null;
        }
    }
}
