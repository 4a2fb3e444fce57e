package dev.heapglass.hook;

import java.io.FileDescriptor;
import org.jspecify.annotations.Nullable;

/** What the JDK's rewritten blocking calls tell the agent. With no listener, every call does nothing. */
public final class Blocking {
    public static final int SLEEP = 0;
    public static final int WAIT = 1;
    public static final int PARK = 2;

    /** This kind and those after it are I/O: the thread's state does not show them, so {@link #left} marks their end. */
    public static final int FILE = 3;

    public static final int STDIN = 4;
    public static final int SOCKET = 5;
    public static final int ACCEPT = 6;
    public static final int CHANNEL = 7;
    public static final int SELECT = 8;
    public static final int KINDS = 9;

    /**
     * On JDK 17 any class may call the native {@code sleep} and {@code wait}, and its loader may not see this class. Such
     * a call is announced by {@code LockSupport.parkNanos} of a negative time, which does nothing else. The time is this,
     * or'ed with a quarter of the milliseconds to sleep.
     */
    public static final long RELAYED_SLEEP = Long.MIN_VALUE;

    /** As {@link #RELAYED_SLEEP}, and above all its values. */
    public static final long RELAYED_WAIT = Long.MIN_VALUE | 1L << 61;

    private static volatile @Nullable Listener listener;

    private Blocking() {}

    /** Called on the thread that blocks. Must not throw. */
    public interface Listener {
        /** The thread is about to block. {@code sleepMillis} is 0 for all but a sleep. */
        void entering(int kind, long sleepMillis);

        void unparked();

        void left();

        void exiting();
    }

    public static void listen(@Nullable Listener next) {
        listener = next;
    }

    public static void entering(int kind) {
        entering(kind, 0);
    }

    public static void sleeping(long nanos) {
        entering(SLEEP, nanos / 1_000_000);
    }

    public static void reading(FileDescriptor file) {
        entering(file == FileDescriptor.in ? STDIN : FILE, 0);
    }

    public static void relayed(long nanos) {
        if (nanos < RELAYED_WAIT) {
            entering(SLEEP, (nanos - RELAYED_SLEEP) << 2);
        } else if (nanos == RELAYED_WAIT) {
            entering(WAIT, 0);
        }
    }

    private static void entering(int kind, long sleepMillis) {
        Listener current = listener;
        if (current != null) {
            current.entering(kind, sleepMillis);
        }
    }

    public static void unparked() {
        Listener current = listener;
        if (current != null) {
            current.unparked();
        }
    }

    public static void left() {
        Listener current = listener;
        if (current != null) {
            current.left();
        }
    }

    public static void exiting() {
        Listener current = listener;
        if (current != null) {
            current.exiting();
        }
    }
}
