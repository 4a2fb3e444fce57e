package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

/**
 * G1's region table. Reading it is safe at any time: the table is allocated once, for the whole reserved heap, and a
 * region's descriptor is created when the region is first committed and never freed.
 */
public final class G1Regions implements Generations {
    private final long table;
    private final long firstRegion;
    private final int count;
    private final int shift;
    private final long tagOffset;
    private final int freeTag;
    private final int edenTag;
    private final int survivorTag;
    private final int humongousMask;

    /** Only when G1 is the running collector. */
    public G1Regions(VmTables tables) {
        long regions = tables.heap()
                + tables.offset("G1CollectedHeap::_hrm")
                + tables.offset(names("HeapRegionManager::_regions"));
        table = UNSAFE.getLong(regions + tables.offset("G1HeapRegionTable::_base"));
        count = (int) UNSAFE.getLong(regions + tables.offset("G1HeapRegionTable::_length"));
        firstRegion = UNSAFE.getLong(regions + tables.offset("G1HeapRegionTable::_bias"));
        shift = UNSAFE.getInt(regions + tables.offset("G1HeapRegionTable::_shift_by"));
        tagOffset = tables.offset(names("HeapRegion::_type")) + tables.offset(names("HeapRegionType::_tag"));
        freeTag = tables.constant(names("HeapRegionType::FreeTag"));
        edenTag = tables.constant(names("HeapRegionType::EdenTag"));
        survivorTag = tables.constant(names("HeapRegionType::SurvTag"));
        humongousMask = tables.constant(names("HeapRegionType::HumongousMask"));
        if (1L << shift != VmFlags.number("G1HeapRegionSize", 0)) {
            throw new VmTables.Mismatch("G1's region table disagrees with G1HeapRegionSize");
        }
    }

    /** JDK 23 and 24 put G1 before these names. */
    static String[] names(String name) {
        return new String[] {name, "G1" + name};
    }

    /** A region is {@code 1 << regionShift()} bytes. */
    public int regionShift() {
        return shift;
    }

    /** The number of regions in the reserved heap. */
    public int regionCount() {
        return count;
    }

    /** G1's own number for the region of an address. */
    public long regionOf(long address) {
        return (address >>> shift) - firstRegion;
    }

    @Override
    public Space spaceAt(long address) {
        return spaceOfRegion(regionOf(address));
    }

    /** The address of a region's descriptor; 0 if it has none. */
    long descriptor(long region) {
        return region < 0 || region >= count ? 0 : UNSAFE.getLong(table + region * Long.BYTES);
    }

    /** The archive regions of JDK 17 count as old. */
    public Space spaceOfRegion(long region) {
        long descriptor = descriptor(region);
        int tag = descriptor == 0 ? freeTag : UNSAFE.getInt(descriptor + tagOffset);
        if (tag == edenTag) {
            return Space.EDEN;
        } else if (tag == survivorTag) {
            return Space.SURVIVOR;
        } else if (tag == freeTag) {
            return Space.FREE;
        }
        return (tag & humongousMask) != 0 ? Space.HUMONGOUS : Space.OLD;
    }
}
