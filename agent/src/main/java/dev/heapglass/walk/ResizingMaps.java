package dev.heapglass.walk;

import dev.heapglass.base.HeapChanged;
import dev.heapglass.handles.Handle;
import dev.heapglass.jdk.JdkMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Notices a large map that resizes while its table is scanned, which would lose most of its entries. A resize that is
 * under way when the map is reached is waited for; one that starts later ends the attempt. Thread-safe.
 */
final class ResizingMaps {
    private static final long WAIT_NANOS = 5_000_000;
    private static final int BYTES_PER_MAP = 256;

    private final boolean startAgain;
    private final Consumer<String> doubts;
    private final HeapRoom room;

    /** By the identity hash of the table, which keeps nothing alive. */
    private final Map<Integer, Watched> byTable = new HashMap<>();

    /** For all maps together, so that the walk ends whatever they do. */
    private volatile long patienceNanos = 2_000_000_000;

    private record Watched(Handle<Object> map, Handle<Object> table, JdkMap fields) {}

    /** @param startAgain whether to end the attempt, or else to go on and tell {@code doubts} */
    ResizingMaps(boolean startAgain, Consumer<String> doubts, HeapRoom room) {
        this.startAgain = startAgain;
        this.doubts = doubts;
        this.room = room;
    }

    /** Before the fields of a large map are read. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // A lost update only waits a little longer.
    void reached(ObjectBatch batch, int index, JdkMap fields) {
        room.reserve(BYTES_PER_MAP);
        Handle<Object> map = room.handles.hold(batch.slot(index));
        for (long start = System.nanoTime();
                patienceNanos > 0 && !fields.isSettled(map::value);
                start = System.nanoTime()) {
            LockSupport.parkNanos(WAIT_NANOS);
            room.watch();
            patienceNanos -= System.nanoTime() - start;
        }
        if (fields.tableOf(map.value()) != null) {

            Handle<Object> table =
                    room.handles.weakly(() -> Objects.requireNonNullElse(fields.tableOf(map.value()), this));
            watch(System.identityHashCode(table.valueIfAlive()), new Watched(map, table, fields));
        }
    }

    /** Of two tables with one hash, the earlier is checked now and no longer watched. */
    private void watch(int hash, Watched watched) {
        Watched earlier;
        synchronized (this) {
            earlier = byTable.put(hash, watched);
        }
        if (earlier != null) {
            check(earlier);
        }
    }

    /** After all slices of any long array are read. Returns the table that has replaced it, if one has. */
    @Nullable
    Object scanned(Handle<?> array) {
        Watched watched;
        synchronized (this) {
            watched = byTable.isEmpty() ? null : byTable.remove(System.identityHashCode(array.value()));
        }
        return watched == null ? null : check(watched);
    }

    /** After a drain: a table that is still watched was replaced before the map's fields were read, or is short. */
    synchronized void drained() {
        byTable.values().forEach(this::check);
        byTable.clear();
    }

    private @Nullable Object check(Watched watched) {
        if (watched.fields.isSettled(watched.map::value)
                && watched.table.refersTo(watched.fields.tableOf(watched.map.value()))) {
            watched.map.release();
            return null;
        }
        String what = "a large " + watched.map.value().getClass().getName() + " was resized while it was being counted";
        if (startAgain) {
            throw new HeapChanged(what);
        }
        doubts.accept("Some entries may be missing or counted twice, because " + what + ".");
        return watched.fields.tableOf(watched.map.value());
    }
}
