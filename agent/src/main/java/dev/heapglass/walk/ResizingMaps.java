package dev.heapglass.walk;

import dev.heapglass.hotspot.HeapChanged;
import dev.heapglass.jdk.JdkMap;
import java.util.IdentityHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Notices a large map that resizes while its table is scanned, which would lose most of its entries. A resize that is
 * under way when the map is reached is waited for; one that starts later ends the attempt. Thread-safe.
 */
final class ResizingMaps {
    private static final long WAIT_NANOS = 5_000_000;

    private final boolean startAgain;
    private final Consumer<String> doubts;
    private final IdentityHashMap<Object, Watched> byTable = new IdentityHashMap<>();
    /** For all maps together, so that the walk ends whatever they do. */
    private volatile long patienceNanos = 2_000_000_000;

    private record Watched(Object map, JdkMap fields) {}

    /** @param startAgain whether to end the attempt, or else to go on and tell {@code doubts} */
    ResizingMaps(boolean startAgain, Consumer<String> doubts) {
        this.startAgain = startAgain;
        this.doubts = doubts;
    }

    /** Before the fields of a large map are read. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // A lost update only waits a little longer.
    void reached(Object map, JdkMap fields) {
        for (long start = System.nanoTime(); patienceNanos > 0 && !fields.isSettled(map); start = System.nanoTime()) {
            LockSupport.parkNanos(WAIT_NANOS);
            patienceNanos -= System.nanoTime() - start;
        }
        Object table = fields.tableOf(map);
        synchronized (this) {
            if (table != null) {
                byTable.put(table, new Watched(map, fields));
            }
        }
    }

    /** After the last slice of any long array is read. Returns the table that has replaced it, if one has. */
    @Nullable
    Object scanned(Object array) {
        Watched watched;
        synchronized (this) {
            watched = byTable.isEmpty() ? null : byTable.remove(array);
        }
        return watched == null ? null : check(watched, array);
    }

    /** After a drain: a table that is still watched was replaced before the map's fields were read, or is short. */
    synchronized void drained() {
        byTable.forEach((table, watched) -> check(watched, table));
        byTable.clear();
    }

    @SuppressWarnings("ReferenceEquality") // Arrays.
    private @Nullable Object check(Watched watched, Object table) {
        if (watched.fields.isSettled(watched.map) && watched.fields.tableOf(watched.map) == table) {
            return null;
        }
        String what = "a large " + watched.map.getClass().getName() + " was resized while it was being counted";
        if (startAgain) {
            throw new HeapChanged(what);
        }
        doubts.accept("Some entries may be missing or counted twice, because " + what + ".");
        return watched.fields.tableOf(watched.map);
    }
}
