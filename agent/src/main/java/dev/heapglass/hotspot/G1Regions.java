package dev.heapglass.hotspot;

import static dev.heapglass.jdk.Raw.UNSAFE;

import dev.heapglass.jdk.VmFlags;

/**
 * G1's region table. Reading it is safe at any time: the table is allocated once, for the whole reserved heap, and a
 * region's descriptor is created when the region is first committed and never freed.
 *
 * <p>It is a record because the compiler takes a record's fields for constants, which the store hook needs.
 *
 * @param table the address of an array of pointers to descriptors
 * @param firstRegion the address of the heap, divided by the size of a region
 * @param regionCount the number of regions in the reserved heap
 * @param regionShift a region is {@code 1 << regionShift} bytes
 * @param tagOffset where a descriptor says what kind of region it is
 */
public record G1Regions(long table, long firstRegion, int regionCount, int regionShift, long tagOffset, Tags tags)
        implements Generations {
    /** The values of a descriptor's tag. */
    public record Tags(int free, int eden, int survivor, int youngMask, int startsHumongous, int humongousMask) {}

    /** Only when G1 is the running collector. */
    static G1Regions read(VmTables tables) {
        long header = tables.heap()
                + tables.offset("G1CollectedHeap::_hrm", "HeapRegionManager")
                + tables.offset("HeapRegionManager::_regions", "HeapRegionTable");
        G1Regions regions = new G1Regions(
                tables.longIn(header, "HeapRegionTable::_base", "address"),
                tables.longIn(header, "HeapRegionTable::_bias", "size_t"),
                (int) tables.longIn(header, "HeapRegionTable::_length", "size_t"),
                UNSAFE.getInt(header + tables.offset("HeapRegionTable::_shift_by", "uint")),
                tables.offset("HeapRegion::_type", "HeapRegionType")
                        + tables.offset("HeapRegionType::_tag", "HeapRegionType::Tag"),
                new Tags(
                        tables.constant("HeapRegionType::FreeTag"),
                        tables.constant("HeapRegionType::EdenTag"),
                        tables.constant("HeapRegionType::SurvTag"),
                        tables.constant("HeapRegionType::YoungMask"),
                        tables.constant("HeapRegionType::StartsHumongousTag"),
                        tables.constant("HeapRegionType::HumongousMask")));
        if (1L << regions.regionShift != VmFlags.number("G1HeapRegionSize", 0)
                || regions.regionOf(AddressRange.ofHeap(tables).start()) != 0) {
            throw new VmTables.Mismatch("G1's region table disagrees with the heap");
        }
        return regions;
    }

    /** Unchecked: {@code address} must be where an object is or once was, so that its region has a descriptor. */
    public boolean isYoung(long address) {
        return (UNSAFE.getInt(UNSAFE.getLong(table + regionOf(address) * Long.BYTES) + tagOffset) & tags.youngMask)
                != 0;
    }

    /** G1's own number for the region of an address. */
    public long regionOf(long address) {
        return (address >>> regionShift) - firstRegion;
    }

    @Override
    public Space spaceAt(long address) {
        return spaceOfRegion(regionOf(address));
    }

    /** The address of a region's descriptor; 0 if it has none. */
    long descriptor(long region) {
        return region < 0 || region >= regionCount ? 0 : UNSAFE.getLong(table + region * Long.BYTES);
    }

    boolean startsHumongous(long region) {
        return tag(region) == tags.startsHumongous;
    }

    private int tag(long region) {
        long descriptor = descriptor(region);
        return descriptor == 0 ? tags.free : UNSAFE.getInt(descriptor + tagOffset);
    }

    /** The archive regions of JDK 17 count as old. */
    public Space spaceOfRegion(long region) {
        int tag = tag(region);
        if (tag == tags.eden) {
            return Space.EDEN;
        } else if (tag == tags.survivor) {
            return Space.SURVIVOR;
        } else if (tag == tags.free) {
            return Space.FREE;
        }
        return (tag & tags.humongousMask) != 0 ? Space.HUMONGOUS : Space.OLD;
    }
}
