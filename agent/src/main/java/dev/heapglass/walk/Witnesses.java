package dev.heapglass.walk;

import dev.heapglass.handles.Handle;
import dev.heapglass.hotspot.Addresses;
import dev.heapglass.hotspot.G1Liveness;
import dev.heapglass.memory.NativeInts;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells which old granules a collection has moved, and so whose marks are void. The first object in a granule is kept as
 * its witness. G1 evacuates a region as a whole, and cannot free one that holds a live object, so while the witness stays
 * put, so does the rest. An evacuation that fails half way may leave the witness and move others, but it changes the region's
 * stamp. Not thread-safe.
 */
final class Witnesses implements AutoCloseable {
    /** A witness's record: its granule or {@link #RETIRED}, its address, and its region's stamp. */
    private static final int GRANULE = 0;

    private static final int LOW_ADDRESS = 1;
    private static final int HIGH_ADDRESS = 2;
    private static final int STAMP = 3;
    private static final int WIDTH = 4;
    private static final int RETIRED = -1;

    private final Addresses addresses;
    private final HeapRoom room;
    private final @Nullable G1Liveness g1;
    private final ObjectRecorder objects;
    private final NativeInts records;
    private final Handle<@Nullable Object[]> slot;
    private long markingPauses;

    Witnesses(Addresses addresses, @Nullable G1Liveness g1, HeapRoom room) {
        this.addresses = addresses;
        this.room = room;
        this.g1 = g1;
        this.objects = new ObjectRecorder(room.budget(), room.handles);
        this.records = new NativeInts(room.budget(), 0);
        this.slot = room.handles.newArray(1);
        this.markingPauses = g1 == null ? 0 : G1Liveness.markingPauses();
    }

    /** The witness is the target of an edge, and is at {@code address}. */
    void add(int granule, long address, EdgeBatch edges, int index) {
        objects.allocate(edges.targets, index);
        records.add(granule);
        records.add((int) address);
        records.add((int) (address >>> Integer.SIZE));
        records.add(stampAt(address));
    }

    /** After a collection. Each granule is reported once. */
    void forEachMoved(IntConsumer moved) {
        long pausesBefore = markingPauses;
        boolean pausesRead = false;
        for (int at = 0; at < records.size(); at += WIDTH) {
            int granule = records.get(at + GRANULE);
            long address = (long) records.get(at + HIGH_ADDRESS) << Integer.SIZE
                    | Integer.toUnsignedLong(records.get(at + LOW_ADDRESS));
            if (granule == RETIRED) {
                continue;
            }
            boolean restamped = stampAt(address) != records.get(at + STAMP);
            if (restamped && !pausesRead) {
                markingPauses = G1Liveness.markingPauses();
                pausesRead = true;
            }
            slot.value()[0] = objects.at(at / WIDTH + 1);
            // The end of a marking changes stamps too, and no evacuation of old regions comes right after it.
            if (addresses.at(slot.value(), 0) != address || (restamped && markingPauses == pausesBefore)) {
                records.set(at + GRANULE, RETIRED);
                room.watch();
                moved.accept(granule);
            }
            records.set(at + STAMP, stampAt(address));
        }
    }

    private int stampAt(long address) {
        return g1 == null ? 0 : g1.stampAt(address);
    }

    @Override
    public void close() {
        objects.close();
        records.close();
    }
}
