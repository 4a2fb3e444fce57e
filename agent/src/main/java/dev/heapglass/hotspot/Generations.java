package dev.heapglass.hotspot;

import org.jspecify.annotations.Nullable;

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

    /** The generations of Serial, Parallel or G1; null under another collector. */
    static @Nullable Generations of(VmTables tables) {
        return switch (Collector.running()) {
            case G1 -> G1Regions.read(tables);
            case SERIAL -> TwoGenerations.serial(tables);
            case PARALLEL -> TwoGenerations.parallel(tables);
            default -> null;
        };
    }
}
