package dev.heapglass.cards;

import dev.heapglass.vm.G1Heap;
import dev.heapglass.vm.G1Regions;
import dev.heapglass.vm.VmFlags;
import dev.heapglass.vm.VmTables;

/** The running G1's heap. Its geometry is static and final, so that the compiler folds it into the barrier. */
final class RunningHeap implements Heap {
    /**
     * Whether a field store marks the field's card rather than the card of the object's start. The interpreter does, C1
     * does not, and C2 does from JDK 24. We follow the tier that hot code ends up in.
     */
    static final boolean PRECISE_FIELDS = !VmFlags.isOn("UseCompiler")
            || (Runtime.version().feature() >= 24 && VmFlags.number("TieredStopAtLevel", 4) == 4);

    private static final G1Regions REGIONS = new G1Regions(new VmTables());
    private static final long START = -REGIONS.regionOf(0) << G1Heap.REGION_SHIFT;
    private static final int CARD_SHIFT = Long.numberOfTrailingZeros(VmFlags.number("GCCardSizeInBytes", 512));

    static final RunningHeap INSTANCE = new RunningHeap();

    private RunningHeap() {}

    @Override
    public long start() {
        return START;
    }

    @Override
    public int regionCount() {
        return REGIONS.regionCount();
    }

    @Override
    public int regionShift() {
        return G1Heap.REGION_SHIFT;
    }

    @Override
    public int cardShift() {
        return CARD_SHIFT;
    }

    @Override
    public int collections() {
        return G1Heap.collections();
    }

    @Override
    public boolean isYoung(long object) {
        return G1Heap.isYoung(object);
    }

    @Override
    public Space spaceAt(long address) {
        return REGIONS.spaceAt(address);
    }
}
