package dev.heapglass.hotspot;

/** The addresses from {@code start} up to {@code end}. */
public record AddressRange(long start, long end) {
    /** Reads the {@code MemRegion} that is the field {@code name} of the structure at {@code owner}. */
    static AddressRange read(VmTables tables, long owner, String name) {
        long region = owner + tables.offset(name, "MemRegion");
        long start = tables.longIn(region, "MemRegion::_start", "HeapWord*");
        return new AddressRange(start, start + tables.longIn(region, "MemRegion::_word_size", "size_t") * Long.BYTES);
    }

    /** Not under ZGC. */
    static AddressRange ofHeap(VmTables tables) {
        return read(tables, tables.heap(), "CollectedHeap::_reserved");
    }

    boolean contains(long address) {
        return address >= start && address < end;
    }
}
