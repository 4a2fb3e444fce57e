package dev.heapglass.hotspot;

import static dev.heapglass.jdk.Raw.UNSAFE;

import dev.heapglass.base.HeapUse;
import dev.heapglass.jdk.Raw;
import dev.heapglass.jdk.Release;
import dev.heapglass.jdk.VmFlags;

/**
 * Tells where objects are, by reading a reference of our own as a number. An address is stale after the next GC, and is
 * never turned back into a reference. Under ZGC it is the offset in the heap, without colour bits.
 *
 * <p>It is a record because the compiler takes a record's fields for constants, which the store hook needs.
 *
 * @param base what the compressed reference 0 decodes to
 * @param colourShiftAddress where generational ZGC keeps the width of a pointer's colour, which changes at a pause; or 0
 * @param heap the addresses that objects can have
 */
public record Addresses(
        long base, int shift, long mask, long colourShiftAddress, long collectionsAddress, AddressRange heap) {
    /** ZGC reserves 16 times the heap from the lowest free offsets, and twice that on several NUMA nodes. */
    private static final int Z_RESERVED_HEAPS = 33;

    /** Throws {@link VmTables.Mismatch} if the tables do not give true addresses. */
    static Addresses read(VmTables tables) {
        Collector collector = Collector.running();
        boolean compressed = Raw.REFERENCE_BYTES == Integer.BYTES;
        long collections = tables.heap() + tables.offset("CollectedHeap::_total_collections", "unsigned int");
        Addresses addresses;
        if (collector.isZgc()) {
            addresses = ofZgc(tables, collector == Collector.GENERATIONAL_Z, collections);
        } else {
            long base = compressed
                    ? tables.staticLong("CompressedOops::_narrow_oop._base|CompressedOops::_base", "address")
                    : 0;
            int shift = compressed ? tables.staticInt("CompressedOops::_narrow_oop._shift|CompressedOops::_shift") : 0;
            addresses = new Addresses(base, shift, -1, 0, collections, AddressRange.ofHeap(tables));
        }
        addresses.checkNeighbours();
        return addresses;
    }

    private static Addresses ofZgc(VmTables tables, boolean generational, long collections) {
        String z = !generational && Release.OLD_ZGC_IS_CALLED_X ? "X" : "Z";
        String type = z + "GlobalsForVMStructs";
        long globals = tables.staticLong(type + "::_instance_p", type + "*");
        long mask = UNSAFE.getLong(tables.longIn(globals, type + "::_" + z + "AddressOffsetMask", "uintptr_t*"));
        long colourShift = generational ? tables.longIn(globals, type + "::_ZPointerLoadShift", "size_t*") : 0;
        AddressRange heap = new AddressRange(0, Math.min(mask + 1, Z_RESERVED_HEAPS * HeapUse.maxBytes()));
        Addresses addresses = new Addresses(0, 0, mask, colourShift, collections, heap);
        long ended = Collector.wholeHeapCollections();
        long begun = addresses.wholeHeapCollections();
        if (begun < ended || begun > Collector.wholeHeapCollections() + 1) {
            throw new VmTables.Mismatch("ZGC's count of cycles is not where it was");
        }
        return addresses;
    }

    /** The lowest address that an object can have. */
    public long heapStart() {
        return heap.start();
    }

    /** The length of the address range that objects can be in. */
    public long heapBytes() {
        return heap.end() - heap.start();
    }

    /**
     * HotSpot's count of collections, at the cost of one load. Under Serial, Parallel and G1, addresses that were read
     * between two equal counts are true for that count. ZGC and Shenandoah count only the start of a cycle.
     */
    public int collections() {
        return UNSAFE.getIntVolatile(null, collectionsAddress);
    }

    /** How many full GCs, or cycles over the whole heap, have begun. The tables omit the field, which is the next one. */
    public int wholeHeapCollections() {
        return UNSAFE.getIntVolatile(null, collectionsAddress + Integer.BYTES);
    }

    /** As {@link #collections}, but in no order with other loads. */
    public int collectionsUnordered() {
        return UNSAFE.getIntOpaque(null, collectionsAddress);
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

    /** As {@link #at}, for up to 64 elements from {@code start} and below {@code end}. C2 puts no safepoint in so short a loop. */
    public void read(Object objects, int start, int end, long[] into) {
        // The compiler reloads every field after a raw read, so the common case keeps them in locals.
        long heapBase = base;
        int scale = shift;
        for (int i = 0, run = ((Math.min(end - start, 64) - 1) & 63) + 1; i < run; i++) {
            into[start + i] = Raw.REFERENCE_BYTES == Integer.BYTES
                    ? expand(objects, start + i, heapBase, scale)
                    : at(objects, start + i);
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
            if (at(pair, 1) - first == expected && heap.contains(first)) {
                return;
            }
        }
        throw new VmTables.Mismatch("references do not decode to addresses in the heap");
    }
}
