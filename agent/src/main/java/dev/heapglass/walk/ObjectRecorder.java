package dev.heapglass.walk;

import dev.heapglass.base.MemoryBudget;
import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
import dev.heapglass.memory.NativeInts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Numbers objects that may move, by keeping a handle to each, which the GC updates. Modelled on HotSpot's {@code
 * OopRecorder}: index 0 is null, {@link #allocate} gives indexes that {@link #find} never returns, an index cache has a
 * collision bit in each slot, and the table is frozen before it is copied out. Not thread-safe.
 *
 * <p>HotSpot's holds a few dozen constants and ours millions of objects, so it departs in these ways:
 *
 * <ul>
 *   <li>The cache is off the heap, exists from the first {@code find}, and grows to hold every findable index. A collision
 *       bit leads to the next slot, where HotSpot's leads to a scan of the whole table.
 *   <li>Allocated indexes are kept out of the cache, so there is no list of indexes not to be found.
 *   <li>It compares objects, as HotSpot's does only for JVMCI, and hashes their identity, not a handle's address.
 * </ul>
 *
 * <p>An entry costs one reference on the heap; a findable one also 11 to 21 bytes off it.
 */
final class ObjectRecorder implements AutoCloseable {
    static final int ABSENT = -1;

    private static final int CHUNK = 1024;
    private static final long CHUNK_BYTES = HandleStore.arrayBytes(CHUNK);
    private static final int FIRST_CACHE_SHIFT = 9;
    private static final int COLLISION = 1;

    private final MemoryBudget budget;
    private final HandleStore store;
    private final List<Handle<@Nullable Object[]>> chunks = new ArrayList<>();
    /** Two ints a slot: twice the index plus the collision bit, or 0 if empty; and the object's hash. */
    private NativeInts cache;

    private int cacheShift;
    private int findable;
    private int size;
    private boolean frozen;

    ObjectRecorder(MemoryBudget budget, HandleStore store) {
        this.budget = budget;
        this.store = store;
        this.cache = new NativeInts(budget, 0);
    }

    /** The highest index. */
    int size() {
        return size;
    }

    @Nullable
    Object at(int index) {
        return index == 0
                ? null
                : chunks.get(Objects.checkIndex(index - 1, size) / CHUNK).value()[(index - 1) % CHUNK];
    }

    /** Takes the heap for one more entry if the budget has it right now, and says whether there is room. */
    boolean makeRoom() {
        if (isFull() && budget.tryTakeHeap(CHUNK_BYTES)) {
            chunks.add(store.newArray(CHUNK));
        }
        return !isFull();
    }

    private boolean isFull() {
        return size == chunks.size() * CHUNK;
    }

    /**
     * Appends the object in a slot, even null or one that is recorded already. Objects are passed by their slots so that
     * none is in our hands while we wait for memory.
     */
    int allocate(Handle<@Nullable Object[]> objects, int slot) {
        requireOpen();
        if (isFull()) {
            store.reserve(CHUNK_BYTES);
            chunks.add(store.newArray(CHUNK));
        }
        Handle<@Nullable Object[]> chunk = chunks.get(size / CHUNK);
        chunk.value()[size % CHUNK] = objects.value()[slot];
        return ++size;
    }

    /** The findable index of the object in a slot, which has this identity hash. It is appended if it has none. */
    int find(Handle<@Nullable Object[]> objects, int slot, int hash) {
        int index = maybeFind(objects, slot, hash);
        if (index == ABSENT) {
            if (4L * findable >= 3L * cache.size() / 2) {
                growCache();
            }
            index = allocate(objects, slot);
            insert(cache, cacheShift, index, hash);
            findable++;
        }
        return index;
    }

    /** As {@link #find}, but {@link #ABSENT} if it has none. */
    @SuppressWarnings("ReferenceEquality") // Identity is the point.
    int maybeFind(Handle<@Nullable Object[]> objects, int objectSlot, int hash) {
        requireOpen();
        if (objects.value()[objectSlot] == null) {
            return 0;
        } else if (findable == 0) {
            return ABSENT;
        }

        for (int slot = home(hash, cacheShift); ; slot = next(slot, cacheShift)) {
            int entry = cache.get(2 * slot);
            if (entry != 0 && cache.get(2 * slot + 1) == hash && at(entry >>> 1) == objects.value()[objectSlot]) {
                return entry >>> 1;
            } else if ((entry & COLLISION) == 0) {
                return ABSENT;
            }
        }
    }

    /** Loads the cache slot for an identity hash, so that several misses can be in flight. The result means nothing. */
    int touch(int hash) {
        return findable == 0 ? 0 : cache.get(2 * home(hash, cacheShift));
    }

    /** Ends adding and finding, and returns the number of entries. */
    int freeze() {
        frozen = true;
        cache.close();
        return size;
    }

    /** Copies {@code count} entries from {@code firstIndex}, which is at least 1, to the start of {@code table}. */
    void copyTo(Handle<@Nullable Object[]> table, int firstIndex, int count) {
        if (!frozen) {
            throw new IllegalStateException("the recorder must be frozen before it is copied");
        }
        Objects.checkFromIndexSize(firstIndex - 1, count, size);
        for (int done = 0; done < count; ) {
            int from = firstIndex - 1 + done;
            int run = Math.min(count - done, CHUNK - from % CHUNK);
            System.arraycopy(chunks.get(from / CHUNK).value(), from % CHUNK, table.value(), done, run);
            done += run;
        }
    }

    @Override
    public void close() {
        freeze();
        chunks.forEach(Handle::release);
        budget.giveHeap(chunks.size() * CHUNK_BYTES);
        chunks.clear();
        size = 0;
    }

    private void requireOpen() {
        if (frozen) {
            throw new IllegalStateException("the recorder is frozen");
        }
    }

    private void growCache() {
        int shift = Math.max(FIRST_CACHE_SHIFT, cacheShift + 1);
        NativeInts larger = NativeInts.zeros(budget, 2 << shift);
        for (int cell = 0; cell < cache.size(); cell += 2) {
            if (cache.get(cell) != 0) {
                insert(larger, shift, cache.get(cell) >>> 1, cache.get(cell + 1));
            }
        }
        cache.close();
        cache = larger;
        cacheShift = shift;
    }

    private static void insert(NativeInts cache, int shift, int index, int hash) {
        int slot = home(hash, shift);
        for (; cache.get(2 * slot) != 0; slot = next(slot, shift)) {
            cache.set(2 * slot, cache.get(2 * slot) | COLLISION);
        }
        cache.set(2 * slot, index << 1);
        cache.set(2 * slot + 1, hash);
    }

    /** The top bits of a Fibonacci hash, so that growing reads and writes in order. */
    private static int home(int hash, int shift) {
        return (hash * 0x9E3779B9) >>> (Integer.SIZE - shift);
    }

    private static int next(int slot, int shift) {
        return (slot + 1) & ((1 << shift) - 1);
    }
}
