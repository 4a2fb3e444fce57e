package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

/**
 * What {@link Addresses} and {@link G1Regions} say, for code that runs at every store: here the compiler sees constants.
 * Touch it only once those two have been constructed under G1, which checks the tables.
 */
public final class G1Heap {
    public static final int REGION_SHIFT;

    static final long COMPRESSED_BASE;
    static final int COMPRESSED_SHIFT;

    private static final long COLLECTIONS;
    private static final long BIASED_REGIONS;
    private static final long TAG_OFFSET;
    private static final int YOUNG_MASK;

    static {
        VmTables tables = new VmTables();
        // What the compressed references 0 and 1 decode to.
        Addresses addresses = new Addresses(tables);
        int[] references = {0, 1};
        boolean compressed = Raw.REFERENCE_BYTES == Integer.BYTES;
        COMPRESSED_BASE = compressed ? addresses.at(references, 0) : 0;
        COMPRESSED_SHIFT = compressed ? Long.numberOfTrailingZeros(addresses.at(references, 1) - COMPRESSED_BASE) : 0;
        COLLECTIONS = tables.heap() + tables.offset("CollectedHeap::_total_collections");
        long regions = tables.heap()
                + tables.offset("G1CollectedHeap::_hrm")
                + tables.offset("HeapRegionManager::_regions", "G1HeapRegionManager::_regions");
        BIASED_REGIONS = UNSAFE.getLong(regions + tables.offset("G1HeapRegionTable::_biased_base"));
        REGION_SHIFT = UNSAFE.getInt(regions + tables.offset("G1HeapRegionTable::_shift_by"));
        TAG_OFFSET = tables.offset("HeapRegion::_type", "G1HeapRegion::_type")
                + tables.offset("HeapRegionType::_tag", "G1HeapRegionType::_tag");
        YOUNG_MASK = tables.constant("HeapRegionType::YoungMask", "G1HeapRegionType::YoungMask");
    }

    private G1Heap() {}

    /** See {@link Addresses#collections}. */
    public static int collections() {
        return UNSAFE.getIntOpaque(null, COLLECTIONS);
    }

    /**
     * Unchecked: {@code address} must be where an object is or once was. Its region has then been committed, and G1 never
     * frees such a region's descriptor.
     */
    public static boolean isYoung(long address) {
        long descriptor = UNSAFE.getLong(BIASED_REGIONS + (address >>> REGION_SHIFT) * Long.BYTES);
        return (UNSAFE.getInt(descriptor + TAG_OFFSET) & YOUNG_MASK) != 0;
    }
}
