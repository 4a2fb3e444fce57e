package dev.heapglass.hotspot;

import static dev.heapglass.jdk.Raw.UNSAFE;

/** The heap of Serial or Parallel: one fixed range for each generation. Their descriptors live as long as the JVM. */
final class TwoGenerations implements Generations {
    private final AddressRange heap;
    private final AddressRange young;
    private final long edenBottomAddress;
    private final long edenTopAddress;
    private final long edenEndAddress;

    private TwoGenerations(VmTables tables, AddressRange young, long eden, String space) {
        this.heap = AddressRange.ofHeap(tables);
        this.young = young;
        edenBottomAddress = eden + tables.offset(space + "::_bottom|Space::_bottom", "HeapWord*");
        edenTopAddress = eden + tables.offset(space + "::_top", "HeapWord*");
        edenEndAddress = eden + tables.offset(space + "::_end|Space::_end", "HeapWord*");
        if (!heap.contains(young.start()) || !young.contains(UNSAFE.getLong(edenBottomAddress))) {
            throw new VmTables.Mismatch("eden is not in the young generation");
        }
    }

    static TwoGenerations serial(VmTables tables) {
        long young = tables.longIn(
                tables.heap(), "GenCollectedHeap::_young_gen|SerialHeap::_young_gen", "Generation*|DefNewGeneration*");
        long eden = tables.longIn(young, "DefNewGeneration::_eden_space", "ContiguousSpace*");
        return new TwoGenerations(
                tables, AddressRange.read(tables, young, "Generation::_reserved"), eden, "ContiguousSpace");
    }

    static TwoGenerations parallel(VmTables tables) {
        long young = tables.longIn(tables.heap(), "ParallelScavengeHeap::_young_gen", "PSYoungGen*");
        long eden = tables.longIn(young, "PSYoungGen::_eden_space", "MutableSpace*");
        return new TwoGenerations(
                tables, AddressRange.read(tables, young, "PSYoungGen::_reserved"), eden, "MutableSpace");
    }

    @Override
    public Space spaceAt(long address) {
        if (!young.contains(address)) {
            return heap.contains(address) ? Space.OLD : Space.FREE;
        }
        if (address < UNSAFE.getLong(edenBottomAddress) || address >= UNSAFE.getLong(edenEndAddress)) {
            return Space.SURVIVOR;
        }
        return address < UNSAFE.getLong(edenTopAddress) ? Space.EDEN : Space.FREE;
    }
}
