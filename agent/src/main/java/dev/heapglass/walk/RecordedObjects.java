package dev.heapglass.walk;

import dev.heapglass.base.Refusal;
import dev.heapglass.jdk.Raw;
import dev.heapglass.memory.NativeInts;
import java.util.Objects;

/** A list of objects to come back to, each with an id if objects are numbered. Not thread-safe. */
final class RecordedObjects implements AutoCloseable {
    private final HeapRoom room;
    private final boolean numbered;
    private final ObjectRecorder recorder;
    private final NativeInts ids;
    private boolean optional;
    private long gaps;

    RecordedObjects(HeapRoom room, boolean numbered) {
        this.room = room;
        this.numbered = numbered;
        this.recorder = new ObjectRecorder(room.budget(), this::reserve);
        this.ids = new NativeInts(room.budget(), 0);
    }

    int size() {
        return recorder.size();
    }

    Object object(int index) {
        return Objects.requireNonNull(recorder.at(index + 1));
    }

    int id(int index) {
        return numbered ? ids.get(index) : 0;
    }

    void add(Object object, int id) {
        recorder.allocate(object);
        if (numbered) {
            ids.add(id);
        }
    }

    /** Adds unless that would take the list past {@code maxBytes}, or past what the heap can spare at once. */
    void addIfRoom(Object object, int id, long maxBytes) {
        optional = true;
        if (gaps > 0 || (long) recorder.size() * Raw.REFERENCE_BYTES >= maxBytes) {
            gaps++;
            return;
        }
        try {
            add(object, id);
        } catch (Refusal noRoom) {
            gaps++;
        }
    }

    /** How many objects {@link #addIfRoom} has left out. */
    long gaps() {
        return gaps;
    }

    /** Ends adding, and fills the targets and ids of {@code batch} with what follows {@code skip} entries. False if nothing does. */
    boolean copyTo(EdgeBatch batch, int skip) {
        batch.count = Math.min(EdgeBatch.CAPACITY, recorder.freeze() - skip);
        recorder.copyTo(batch.targets, skip + 1, batch.count);
        for (int i = 0; i < batch.count; i++) {
            batch.to[i] = id(skip + i);
        }
        return batch.count > 0;
    }

    @Override
    public void close() {
        recorder.close();
        ids.close();
    }

    private void reserve(long bytes) {
        if (optional) {
            room.budget().takeHeap(bytes);
        } else {
            room.reserve(bytes);
        }
    }
}
