package dev.heapglass.walk;

import dev.heapglass.base.HeapChanged;
import dev.heapglass.handles.Handle;
import dev.heapglass.hotspot.Addresses;
import dev.heapglass.hotspot.Collector;
import dev.heapglass.hotspot.Generations;
import dev.heapglass.jdk.FullCollections;
import dev.heapglass.jdk.Raw;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Marks by address, off the heap, set without touching the object.
 *
 * <p>The marks are true for one epoch, a value of the collection counter. A batch reads its addresses and then checks the
 * counter, so it is of one epoch even if a GC runs while it is being marked. The first thread to see a new count waits for
 * the others and repairs the marks: old granules are left as they are, and young objects, which were also recorded by
 * handle, are marked again where they are now. If old objects have moved, the attempt is over.
 *
 * <p>ZGC and Shenandoah fix an object's address from one pause to the next, so there any pause ends the attempt.
 */
final class AddressMarks implements Marks {
    private static final int REPAIR_TRIES = 20;

    private final Addresses addresses;
    private final boolean repairable;
    private final boolean numbered;
    private final boolean mayForget;
    private final WalkThreads walkThreads;
    private final HeapRoom room;
    private final long handleBytesPerThread;
    private final List<AddressCursor> cursors = new CopyOnWriteArrayList<>();
    private final long eventsAtStart = Collector.events();
    private final long fullCollectionsAtStart = FullCollections.count();
    private final MarkPages pages;

    /** For repairs. */
    private final EdgeBatch batch;

    private final AddressCursor scratch;

    /** Written only while every other thread rests. */
    private int epoch;

    private int lastId;

    private long forgotten;

    /**
     * How an attempt deals with collections.
     *
     * @param handleBytes the heap to spend on young objects; past it they are still marked, but only until the next GC
     * @param mayForget whether to go on after losing marks, and so perhaps count objects twice
     */
    record Policy(long handleBytes, boolean mayForget) {}

    AddressMarks(
            Addresses addresses,
            @Nullable Generations generations,
            boolean numbered,
            Policy policy,
            WalkThreads walkThreads,
            HeapRoom room) {
        this.mayForget = policy.mayForget();
        this.addresses = addresses;
        this.repairable = generations != null;
        this.numbered = numbered;
        this.handleBytesPerThread = policy.handleBytes() / walkThreads.size();
        this.walkThreads = walkThreads;
        this.room = room;
        this.epoch = addresses.collections();
        this.pages = new MarkPages(addresses, generations, epoch, numbered, room);
        this.batch = new EdgeBatch(room.handles);
        this.scratch = new AddressCursor();
    }

    @Override
    public String name() {
        return "address";
    }

    @Override
    public Cursor newCursor() {
        AddressCursor cursor = new AddressCursor();
        cursors.add(cursor);
        return cursor;
    }

    @Override
    public void verify() {
        if (!repairable && Collector.events() != eventsAtStart) {
            throw HeapChanged.MOVED;
        }
    }

    @Override
    public long forgotten() {
        return forgotten;
    }

    @Override
    public void close() {
        cursors.forEach(cursor -> cursor.young.close());
        pages.close();
    }

    private boolean isStale() {
        // Keeps the reads of addresses ahead of the read of the counter.
        VarHandle.acquireFence();
        return addresses.collections() != epoch;
    }

    /** Runs while every other thread rests. */
    private void repair() {
        room.watch();
        List<RecordedObjects> before = new ArrayList<>();
        try {
            for (AddressCursor cursor : cursors) {
                before.add(cursor.young);
                cursor.young = new RecordedObjects(room, numbered);
            }
            forgotten += before.stream().mapToLong(RecordedObjects::gaps).sum();
            for (int tries = 0; tries < REPAIR_TRIES && repairable; tries++) {
                epoch = addresses.collections();
                if (FullCollections.count() != fullCollectionsAtStart) {
                    break;
                }
                forgotten += pages.dropMovedPages();
                if (forgotten > 0 && !mayForget) {
                    break;
                }
                pages.dropYoungPages(epoch);
                if (markAgain(before)) {
                    return;
                }
            }
            throw HeapChanged.MOVED;
        } finally {
            before.forEach(RecordedObjects::close);
        }
    }

    /** False if another collection came between. Objects that were promoted need no handle any more. */
    private boolean markAgain(List<RecordedObjects> recorded) {

        for (int i = 0; i < recorded.size(); i++) {
            AddressCursor owner = cursors.get(i);
            owner.young.close();
            owner.young = new RecordedObjects(room, numbered);
            for (int done = 0; recorded.get(i).copyTo(batch, done); done += batch.count) {
                room.watch();
                if (!scratch.tryLocate(batch)) {
                    return false;
                }
                for (int k = 0; k < batch.count; k++) {
                    long cell = scratch.cells[k];
                    Raw.putInt(cell, numbered ? batch.to[k] : Raw.getInt(cell) | MarkPages.bit(scratch.details[k]));
                    if (MarkPages.zone(scratch.details[k]) != MarkPages.OLD) {
                        owner.keep(batch, k);
                    }
                }
            }
        }
        return !isStale();
    }

    private final class AddressCursor implements Cursor {
        /** First the targets' addresses, then the native addresses of their cells, which lie inside pages. */
        final long[] cells = new long[EdgeBatch.CAPACITY];

        final int[] details = new int[EdgeBatch.CAPACITY];
        RecordedObjects young = new RecordedObjects(room, numbered);

        @SuppressWarnings("unused") // Keeps the compiler from dropping loads that only warm the cache.
        int touched;

        @Override
        public void locate(EdgeBatch edges) {
            while (!tryLocate(edges)) {
                walkThreads.alone(AddressMarks.this::isStale, AddressMarks.this::repair);
            }
        }

        boolean tryLocate(EdgeBatch edges) {
            int count = edges.count;
            long[] places = cells;
            for (int start = 0; start < count; start += Handle.RUN) {
                // As an Object: if C2 could see an Object[], it would call into the VM for each address.
                Handle<?> targets = edges.targets;
                addresses.read(targets.value(), start, count, places);
            }
            if (isStale()) {
                return false;
            }
            pages.locate(edges, places, details);
            // In a loop of its own, so that the processor sees as many loads ahead as it can.
            int sum = 0;
            for (int i = 0; i < count; i++) {
                sum += Raw.getInt(places[i]);
            }
            touched = sum;
            return true;
        }

        @Override
        public void claim(EdgeBatch edges) {
            long[] places = cells;
            int[] details = this.details;
            int[] exceptions = edges.exceptions;
            boolean ids = numbered;
            int exceptionCount = 0;
            for (int i = 0, count = edges.count; i < count; i++) {
                int detail = details[i];
                if (!(ids ? claimId(edges, i) : claimBit(places[i], MarkPages.bit(detail)))) {
                    exceptions[exceptionCount++] = i;
                } else if (MarkPages.zone(detail) == MarkPages.NEWBORN) {
                    exceptions[exceptionCount++] = ~i;
                } else if (MarkPages.zone(detail) == MarkPages.YOUNG) {
                    keep(edges, i);
                }
            }
            edges.exceptionCount = exceptionCount;
        }

        @Override
        public int peek(EdgeBatch edges) {
            return Raw.getInt(cells[0]) & (numbered ? -1 : MarkPages.bit(details[0]));
        }

        @Override
        public Predicate<EdgeBatch> markedSoFar() {
            int last = lastId;
            if (numbered) {
                return edges -> peek(edges) > 0 && peek(edges) <= last;
            }
            pages.saveBits();
            return pages::savedBit;
        }

        private static boolean claimBit(long cell, int bit) {
            int word = Raw.getInt(cell);
            if ((word & bit) != 0) {
                return false;
            }
            Raw.putInt(cell, word | bit);
            return true;
        }

        private boolean claimId(EdgeBatch edges, int i) {
            edges.to[i] = Raw.getInt(cells[i]);
            if (edges.to[i] != 0) {
                return false;
            }
            edges.to[i] = ++lastId;
            Raw.putInt(cells[i], lastId);
            return true;
        }

        @Override
        public void keep(EdgeBatch edges, int index) {
            young.addIfRoom(edges, index, handleBytesPerThread);
        }
    }
}
