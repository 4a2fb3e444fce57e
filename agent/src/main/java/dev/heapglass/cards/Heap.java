package dev.heapglass.cards;

import dev.heapglass.hotspot.Generations;

/** What the barrier knows of a G1 heap: the running one, or a script's. */
interface Heap extends Generations {
    /** The lowest address; a multiple of the region size. */
    long start();

    int regionCount();

    int regionShift();

    int cardShift();

    /** How many young, mixed and full pauses have begun. */
    int collections();

    /** Only for the start of an object, as it is or was. */
    boolean isYoung(long object);

    default long cardCount() {
        return (long) regionCount() << (regionShift() - cardShift());
    }

    default long cardOf(long address) {
        return (address - start()) >> cardShift();
    }

    default int regionOfCard(int card) {
        return card >> (regionShift() - cardShift());
    }
}
