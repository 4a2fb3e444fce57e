package dev.heapglass.jdk;

import static dev.heapglass.jdk.Raw.UNSAFE;

import java.util.List;
import jdk.internal.misc.VM;
import org.jspecify.annotations.Nullable;

/** Facts about a thread, read from its fields: a subclass may override the methods that give them. */
public final class ThreadFields {
    /** Null on JDK 17. */
    private static final @Nullable Class<?> VIRTUAL = BootLoader.find(JdkClasses.VIRTUAL_THREAD);

    // Constants, because hooks on the host's threads read these two. Each is 0 if the field is not to be had.
    private static final long ID = JdkField.THREAD_ID.isUsable() ? JdkField.THREAD_ID.offset() : 0;
    private static final long CARRIER = JdkField.CARRIER.isUsable() ? JdkField.CARRIER.offset() : 0;

    /** How the names begin of threads that the VM or the JDK starts before any agent, or blocks in native code. */
    private static final List<String> JVM_THREADS = List.of(
            "Attach Listener",
            "Common-Cleaner",
            "DestroyJavaVM",
            "Finalizer",
            "JFR ",
            "Master-Poller",
            "MasterPoller",
            "Notification Thread",
            "Read-Poller",
            "Reference Handler",
            "Signal Dispatcher",
            "VirtualThread-unblocker",
            "Write-Poller",
            "process reaper");

    private ThreadFields() {}

    /** 0 until the thread's constructor has run, which for a mock is for ever. */
    public static long id(Thread thread) {
        return ID != 0 ? UNSAFE.getLong(thread, ID) : JdkField.THREAD_ID.longIn(thread);
    }

    /** Empty until the thread's constructor has run. */
    public static String name(Thread thread) {
        String name = thread.getName();
        return name == null ? "" : name;
    }

    public static boolean isVirtual(Thread thread) {
        return thread.getClass() == VIRTUAL;
    }

    /** The platform thread on which {@code thread} is mounted; null unless it is a mounted virtual thread. */
    public static @Nullable Thread carrier(Thread thread) {
        return CARRIER != 0 && isVirtual(thread) ? (Thread) UNSAFE.getReferenceVolatile(thread, CARRIER) : null;
    }

    /** The virtual thread that is mounted on a platform thread; null if there is none, or that cannot be told. */
    public static @Nullable Thread mountedOn(Thread carrier) {
        Object continuation =
                JdkField.THREAD_OF_TASK.isUsable() ? JdkField.MOUNTED_CONTINUATION.reference(carrier) : null;
        Object task = continuation == null ? null : JdkField.CONTINUATION_TASK.reference(continuation);
        return task != null && JdkField.THREAD_OF_TASK.declarer().isInstance(task)
                ? (Thread) JdkField.THREAD_OF_TASK.reference(task)
                : null;
    }

    /** The platform thread that runs the caller. A virtual thread stays on it until it next blocks or yields. */
    public static Thread currentCarrier() {
        Thread thread = Thread.currentThread();
        Thread carrier = carrier(thread);
        return carrier == null ? thread : carrier;
    }

    /** Whether the thread is in a sleep, a wait or a park. Needs {@link Feature#LOCALS}. */
    public static boolean isWaiting(Thread thread) {
        // From JDK 19 a platform thread keeps its status in a holder. The JDK's classes of virtual threads are final.
        Object holder = JdkField.THREAD_HOLDER.isUsable() ? JdkField.THREAD_HOLDER.reference(thread) : thread;
        Thread.State state =
                holder == null ? thread.getState() : VM.toThreadState(JdkField.THREAD_STATUS.intIn(holder));
        return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
    }

    /** Whether it is one of the JVM's own threads, which hold none of the host's data while they idle. */
    public static boolean belongsToJvm(Thread thread) {
        Class<?> type = thread.getClass();
        return JdkClasses.isJdk(type)
                && (JVM_THREADS.stream().anyMatch(name(thread)::startsWith)
                        || type.getName().startsWith("jdk.internal.misc."));
    }

    public static boolean runsFinalizers(Thread thread) {
        return thread.getClass().getName().equals(JdkClasses.FINALIZER + "$FinalizerThread");
    }

    /** Uses up the calling platform thread's park permit, if it has one, and never blocks. */
    public static void takePermit() {
        UNSAFE.park(true, 0);
    }
}
