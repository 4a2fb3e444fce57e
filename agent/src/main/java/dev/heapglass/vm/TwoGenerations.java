package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

/** The heap of Serial or Parallel: one fixed range for each generation. Their descriptors live as long as the JVM. */
final class TwoGenerations implements Generations {
    private final Range heap;
    private final Range young;
    private final long edenBottomAddress;
    private final long edenTopAddress;
    private final long edenEndAddress;

    private record Range(long start, long end) {
        static Range ofMemRegion(VmTables tables, long address) {
            long start = UNSAFE.getLong(address + tables.offset("MemRegion::_start"));
            return new Range(
                    start, start + UNSAFE.getLong(address + tables.offset("MemRegion::_word_size")) * Long.BYTES);
        }

        boolean contains(long address) {
            return address >= start && address < end;
        }
    }

    private TwoGenerations(VmTables tables, long youngReserved, long eden, String space) {
        heap = Range.ofMemRegion(tables, tables.heap() + tables.offset("CollectedHeap::_reserved"));
        young = Range.ofMemRegion(tables, youngReserved);
        edenBottomAddress = eden + tables.offset(space + "::_bottom", "Space::_bottom");
        edenTopAddress = eden + tables.offset(space + "::_top");
        edenEndAddress = eden + tables.offset(space + "::_end", "Space::_end");
        if (!heap.contains(young.start) || !young.contains(UNSAFE.getLong(edenBottomAddress))) {
            throw new VmTables.Mismatch("eden is not in the young generation");
        }
    }

    static TwoGenerations serial(VmTables tables) {
        long young =
                UNSAFE.getLong(tables.heap() + tables.offset("GenCollectedHeap::_young_gen", "SerialHeap::_young_gen"));
        long eden = UNSAFE.getLong(young + tables.offset("DefNewGeneration::_eden_space"));
        return new TwoGenerations(tables, young + tables.offset("Generation::_reserved"), eden, "ContiguousSpace");
    }

    static TwoGenerations parallel(VmTables tables) {
        long young = tables.staticLong("ParallelScavengeHeap::_young_gen");
        long eden = UNSAFE.getLong(young + tables.offset("PSYoungGen::_eden_space"));
        return new TwoGenerations(tables, young + tables.offset("PSYoungGen::_reserved"), eden, "MutableSpace");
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
