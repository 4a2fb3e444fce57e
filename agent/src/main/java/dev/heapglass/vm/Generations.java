package dev.heapglass.vm;

import java.util.Optional;

/** Which generation an address is in, right now. An answer holds until the next GC, except that free space fills. */
public interface Generations {
    /** The kinds of space. Free space becomes eden or humongous between collections. */
    enum Space {
        FREE,
        EDEN,
        SURVIVOR,
        OLD,
        HUMONGOUS;

        public boolean isYoung() {
            return this == EDEN || this == SURVIVOR;
        }
    }

    /** Safe for any address; one outside the heap is free. */
    Space spaceAt(long address);

    /** The generations of Serial, Parallel or G1; empty under another collector. */
    static Optional<Generations> of(VmTables tables) {
        return switch (Collector.running()) {
            case G1 -> Optional.of(new G1Regions(tables));
            case SERIAL -> Optional.of(TwoGenerations.serial(tables));
            case PARALLEL -> Optional.of(TwoGenerations.parallel(tables));
            default -> Optional.empty();
        };
    }
}
