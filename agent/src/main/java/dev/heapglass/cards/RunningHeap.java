package dev.heapglass.cards;

import dev.heapglass.hotspot.Addresses;
import dev.heapglass.hotspot.G1Regions;
import dev.heapglass.hotspot.VmStructures;
import dev.heapglass.jdk.Release;
import dev.heapglass.jdk.VmFlags;
import java.util.Objects;

/** The running G1's heap. Its geometry is static and final, so that the compiler folds it into the barrier. */
final class RunningHeap implements Heap {
    /**
     * Whether a field store marks the field's card rather than the card of the object's start. The interpreter does, C1
     * does not, and C2 does from JDK 24. We follow the tier that hot code ends up in.
     */
    static final boolean PRECISE_FIELDS = !VmFlags.isOn("UseCompiler")
            || (Release.C2_MARKS_THE_FIELDS_CARD && VmFlags.number("TieredStopAtLevel", 4) == 4);

    private static final G1Regions REGIONS =
            (G1Regions) Objects.requireNonNull(VmStructures.running().generations());
    private static final Addresses ADDRESSES =
            Objects.requireNonNull(VmStructures.running().addresses());
    private static final long START = -REGIONS.regionOf(0) << REGIONS.regionShift();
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
        return REGIONS.regionShift();
    }

    @Override
    public int cardShift() {
        return CARD_SHIFT;
    }

    @Override
    public int collections() {
        return ADDRESSES.collectionsUnordered();
    }

    @Override
    public boolean isYoung(long object) {
        return REGIONS.isYoung(object);
    }

    @Override
    public Space spaceAt(long address) {
        return REGIONS.spaceAt(address);
    }
}
