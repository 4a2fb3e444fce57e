package dev.heapglass.walk;

import dev.heapglass.handles.Handle;
import dev.heapglass.jdk.Raw;
import dev.heapglass.memory.NativeInts;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A list of objects to come back to, each with an id if objects are numbered. Not thread-safe. */
final class RecordedObjects implements AutoCloseable {
    private final boolean numbered;
    private final ObjectRecorder recorder;
    private final NativeInts ids;
    private long gaps;

    RecordedObjects(HeapRoom room, boolean numbered) {
        this.numbered = numbered;
        this.recorder = new ObjectRecorder(room.budget(), room.handles);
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

    /** Adds the object in a slot. */
    void add(Handle<@Nullable Object[]> objects, int slot, int id) {
        recorder.allocate(objects, slot);
        if (numbered) {
            ids.add(id);
        }
    }

    /** Adds an edge's target, unless that would take the list past {@code maxBytes} or past what the heap can spare. */
    void addIfRoom(EdgeBatch edges, int index, long maxBytes) {
        if (gaps == 0 && (long) recorder.size() * Raw.REFERENCE_BYTES < maxBytes && recorder.makeRoom()) {
            add(edges.targets, index, edges.to[index]);
        } else {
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
}
