package dev.heapglass.walk;

import dev.heapglass.base.HeapChanged;
import dev.heapglass.hotspot.Addresses;
import dev.heapglass.hotspot.Generations;
import dev.heapglass.hotspot.Generations.Space;
import dev.heapglass.hotspot.VmStructures;
import dev.heapglass.jdk.Raw;
import dev.heapglass.jdk.VmFlags;
import dev.heapglass.memory.NativeInts;
import java.lang.invoke.VarHandle;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The off-heap memory of address marks. The heap is cut into granules, and a granule gets a page when its first object is
 * marked. A page has a cell for each place where an object can start: a bit, or an int if objects are numbered. That is
 * 1/128 or 1/4 of the granule, and twice as much with compact headers.
 *
 * <p>The page of an old granule outlasts young collections. {@link Witnesses} tell when it does not.
 */
final class MarkPages implements AutoCloseable {
    /** Zone: marks here hold until a witness says otherwise. */
    static final int OLD = 1;
    /** Zone: marks here are void after the next collection. */
    static final int YOUNG = 2;
    /** Zone: young, and allocated since the walk began. */
    static final int NEWBORN = 3;

    private static final int ZONE_MASK = 3;
    private static final int ZONE_SHIFT = 30;

    /** A granule is half of G1's smallest region. */
    private static final int GRANULE_SHIFT = 19;

    private static final int GRANULE_MASK = (1 << GRANULE_SHIFT) - 1;
    /** No two objects start closer than the smallest object is long. */
    private static final int CELL_SHIFT =
            Integer.numberOfTrailingZeros(Math.max(VmFlags.OBJECT_ALIGNMENT, Raw.COMPACT_HEADERS ? 8 : 16));

    private final Addresses addresses;
    private final @Nullable Generations generations;
    private final long heapStart;
    private final boolean numbered;
    private final int pageInts;
    /** By granule: the address of its page, which is aligned, plus its zone; 0 if it has no page. */
    private final long[] directory;
    /** By granule: where its page starts in {@link #pages}. */
    private final NativeInts pageStarts;

    private final NativeInts pages;
    private final NativeInts savedPages;
    private final NativeInts youngGranules;
    private final NativeInts sparePages;
    private final Witnesses witnesses;

    private final BitSet freeAtStart = new BitSet();
    private int youngCount;
    private int spareCount;
    private boolean collected;
    private int epoch;

    MarkPages(Addresses addresses, @Nullable Generations generations, int epoch, boolean numbered, HeapRoom room) {
        this.addresses = addresses;
        this.generations = generations;
        this.epoch = epoch;
        this.numbered = numbered;
        heapStart = addresses.heapStart() & ~GRANULE_MASK;
        pageInts = (1 << (GRANULE_SHIFT - CELL_SHIFT)) / (numbered ? 1 : Integer.SIZE);
        int granules = (int) (addresses.heapBytes() >>> GRANULE_SHIFT) + 2;
        room.reserve((long) granules * Long.BYTES);
        directory = new long[granules];
        pageStarts = new NativeInts(room.budget(), 0);
        pages = new NativeInts(room.budget(), (room.usedAtStart() >>> GRANULE_SHIFT) * pageInts);
        savedPages = new NativeInts(room.budget(), 0);
        youngGranules = new NativeInts(room.budget(), 0);
        sparePages = new NativeInts(room.budget(), 0);
        witnesses = new Witnesses(addresses, VmStructures.running().g1Liveness(), room);
        for (int granule = 0; generations != null && granule < granules; granule++) {
            freeAtStart.set(granule, generations.spaceAt(startOf(granule)) == Space.FREE);
        }
    }

    /**
     * Finds the cells of a batch's targets, adding pages as needed.
     *
     * @param places the targets' addresses; replaced by the native addresses of their cells, valid until {@link #close}
     * @param details gets what {@link #bit} and {@link #zone} read
     */
    void locate(EdgeBatch edges, long[] places, int[] details) {
        int cellsPerIntShift = numbered ? 0 : 5;
        for (int i = 0, count = edges.count; i < count; i++) {
            long address = places[i];
            int granule = granule(address);
            long entry = directory[granule];
            if (entry == 0) {
                entry = addPage(granule, address, edges, i);
            }
            int cell = cell(address);
            places[i] = (entry & ~ZONE_MASK) + (long) (cell >>> cellsPerIntShift) * Integer.BYTES;
            details[i] = ((int) entry << ZONE_SHIFT) | cell;
        }
    }

    static int bit(int details) {
        return 1 << details;
    }

    static int zone(int details) {
        return details >>> ZONE_SHIFT;
    }

    private int granule(long address) {
        long granule = (address - heapStart) >>> GRANULE_SHIFT;
        if (granule >= directory.length) {
            throw new HeapChanged("an object lay outside the address range of the heap");
        }
        return (int) granule;
    }

    private static int cell(long address) {
        return ((int) address & GRANULE_MASK) >>> CELL_SHIFT;
    }

    /** Copies the pages, whose cells are bits, for {@link #savedBit}. */
    void saveBits() {
        savedPages.growTo(pages.size());
        for (int i = 0; i < pages.size(); i++) {
            savedPages.set(i, pages.get(i));
        }
    }

    /** Of the first target, which has been located. */
    boolean savedBit(EdgeBatch edges) {
        long address = addresses.at(edges.targets.value(), 0);
        int word = pageStarts.get(granule(address)) + cell(address) / Integer.SIZE;
        return word < savedPages.size() && (savedPages.get(word) & (1 << cell(address))) != 0;
    }

    /** After a collection, while no thread marks: takes away the pages of young granules. */
    void dropYoungPages(int newEpoch) {
        epoch = newEpoch;
        collected = true;
        for (; youngCount > 0; youngCount--) {
            dropPage(youngGranules.get(youngCount - 1));
        }
    }

    /** After a collection, while no thread marks: takes away the pages whose witnesses have moved. Counts their marks. */
    long dropMovedPages() {
        long[] marks = {0};
        witnesses.forEachMoved(granule -> {
            // The witness counts even if it was only looked up.
            marks[0] += Math.max(1, marksIn(granule));
            dropPage(granule);
        });
        return marks[0];
    }

    @Override
    public void close() {
        pageStarts.close();
        pages.close();
        savedPages.close();
        youngGranules.close();
        sparePages.close();
        witnesses.close();
    }

    private int marksIn(int granule) {
        int marks = 0;
        for (int i = 0; i < pageInts; i++) {
            int cells = pages.get(pageStarts.get(granule) + i);
            marks += numbered ? Integer.signum(cells) : Integer.bitCount(cells);
        }
        return marks;
    }

    private void dropPage(int granule) {
        directory[granule] = 0;
        pages.clear(pageStarts.get(granule), pageInts);
        sparePages.growTo(spareCount + 1);
        sparePages.set(spareCount++, pageStarts.get(granule));
    }

    private synchronized long addPage(int granule, long address, EdgeBatch edges, int index) {
        if (directory[granule] != 0) {
            return directory[granule];
        }
        int zone = zoneOf(granule);
        if (zone == OLD) {
            witnesses.add(granule, address, edges, index);
        } else {
            youngGranules.growTo(youngCount + 1);
            youngGranules.set(youngCount++, granule);
        }
        int page = spareCount > 0 ? sparePages.get(--spareCount) : pages.size();
        pages.growTo(page + pageInts);
        pageStarts.growTo(granule + 1);
        VarHandle.releaseFence();
        pageStarts.set(granule, page);
        directory[granule] = pages.addressOf(page) | zone;
        return directory[granule];
    }

    /** A GC may have run since the address was read. Then old and young may be wrong, which only costs time. */
    private int zoneOf(int granule) {
        if (generations == null) {
            return OLD;
        }
        Space first = generations.spaceAt(startOf(granule));
        Space last = generations.spaceAt(startOf(granule + 1) - 1);
        if (first == Space.EDEN && last != Space.SURVIVOR && (collected || freeAtStart.get(granule))) {
            VarHandle.acquireFence();
            return addresses.collections() == epoch ? NEWBORN : YOUNG;
        }
        return isOld(first) && isOld(last) ? OLD : YOUNG;
    }

    private static boolean isOld(Space space) {
        return space == Space.OLD || space == Space.HUMONGOUS;
    }

    private long startOf(int granule) {
        return heapStart + ((long) granule << GRANULE_SHIFT);
    }
}
