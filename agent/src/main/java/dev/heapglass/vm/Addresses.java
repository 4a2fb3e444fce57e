package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

/**
 * Tells where objects are, by reading a reference of our own as a number. An address is stale after the next GC, and is
 * never turned back into a reference. Under ZGC it is the offset in the heap, without colour bits.
 */
public final class Addresses {
    private final long base;
    private final int shift;
    private final long mask;
    /** Where generational ZGC keeps the width of a pointer's colour, which changes at a pause; otherwise 0. */
    private final long colourShiftAddress;

    private final long collectionsAddress;
    private final long heapStart;
    private final long heapBytes;

    /** Throws {@link VmTables.Mismatch} if the tables do not give true addresses */
    public Addresses(VmTables tables) {
        Collector collector = Collector.running();
        boolean compressed = Raw.REFERENCE_BYTES == Integer.BYTES;
        base = compressed ? tables.staticLong("CompressedOops::_narrow_oop._base", "CompressedOops::_base") : 0;
        shift = compressed ? tables.staticInt("CompressedOops::_narrow_oop._shift", "CompressedOops::_shift") : 0;
        collectionsAddress = tables.heap() + tables.offset("CollectedHeap::_total_collections");
        if (collector == Collector.Z || collector == Collector.GENERATIONAL_Z) {
            // JDK 21 has both ZGCs, and calls the older one X.
            String z = collector == Collector.Z && Runtime.version().feature() >= 21 ? "X" : "Z";
            String type = z + "GlobalsForVMStructs::";
            long globals = tables.staticLong(type + "_instance_p");
            mask = UNSAFE.getLong(UNSAFE.getLong(globals + tables.offset(type + "_" + z + "AddressOffsetMask")));
            colourShiftAddress =
                    collector == Collector.Z ? 0 : UNSAFE.getLong(globals + tables.offset(type + "_ZPointerLoadShift"));
            heapStart = 0;
            // ZGC reserves 16 times the heap, from the lowest free offsets.
            heapBytes = Math.min(mask + 1, 17 * Runtime.getRuntime().maxMemory());
        } else {
            mask = -1;
            colourShiftAddress = 0;
            long reserved = tables.heap() + tables.offset("CollectedHeap::_reserved");
            heapStart = UNSAFE.getLong(reserved + tables.offset("MemRegion::_start"));
            heapBytes = UNSAFE.getLong(reserved + tables.offset("MemRegion::_word_size")) * Long.BYTES;
        }
        checkNeighbours();
    }

    /** The lowest address that an object can have. */
    public long heapStart() {
        return heapStart;
    }

    /** The length of the address range that objects can be in. */
    public long heapBytes() {
        return heapBytes;
    }

    /**
     * HotSpot's count of collections, at the cost of one load. Under Serial, Parallel and G1, addresses that were read
     * between two equal counts are true for that count. ZGC and Shenandoah count only the start of a cycle.
     */
    public int collections() {
        return UNSAFE.getIntVolatile(null, collectionsAddress);
    }

    /**
     * The address of the non-null element {@code index} of an array that this thread has just stored it in.
     *
     * @param objects an {@code Object[]}. If C2 can see that, it drops the intrinsic and calls into the VM
     */
    public long at(Object objects, int index) {
        if (Raw.REFERENCE_BYTES == Integer.BYTES) {
            return expand(objects, index, base, shift);
        }
        long bits = UNSAFE.getLong(objects, offsetOf(index));
        return (colourShiftAddress == 0 ? bits : bits >>> UNSAFE.getInt(colourShiftAddress)) & mask;
    }

    /** As {@link #at}, for the first {@code count} elements. */
    public void read(Object objects, int count, long[] into) {
        // The compiler reloads every field after a raw read, so the common case keeps them in locals.
        long heapBase = base;
        int scale = shift;
        for (int i = 0; i < count; i++) {
            into[i] = Raw.REFERENCE_BYTES == Integer.BYTES ? expand(objects, i, heapBase, scale) : at(objects, i);
        }
    }

    private static long expand(Object objects, int index, long base, int shift) {
        return base + (Integer.toUnsignedLong(UNSAFE.getInt(objects, offsetOf(index))) << shift);
    }

    private static long offsetOf(int index) {
        return Raw.ELEMENTS_OFFSET + (long) index * Raw.REFERENCE_BYTES;
    }

    /** Two arrays allocated in a row are neighbours, unless a GC or the end of a TLAB comes between. */
    private void checkNeighbours() {
        long expected = VmFlags.aligned(Raw.arrayBaseOffset(long[].class) + 5L * Long.BYTES);
        for (int attempt = 0; attempt < 100; attempt++) {
            Object[] pair = {new long[5], new long[5]};
            long first = at(pair, 0);
            if (at(pair, 1) - first == expected && first >= heapStart && first - heapStart < heapBytes) {
                return;
            }
        }
        throw new VmTables.Mismatch("references do not decode to addresses in the heap");
    }
}
