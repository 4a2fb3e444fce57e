package dev.heapglass.refs;

import dev.heapglass.hotspot.Addresses;
import dev.heapglass.hotspot.Generations;
import dev.heapglass.hotspot.VmStructures;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The objects that a young GC would collect, if it ran now. */
interface YoungGeneration {
    /** A test for one thread. It allocates nothing and keeps nothing. */
    Predicate<Object> newTest();

    /** Every object. */
    static YoungGeneration wholeHeap() {
        return () -> object -> true;
    }

    /** That of Serial, Parallel or G1, if the VM's tables show it. */
    static Optional<YoungGeneration> real() {
        Generations generations = VmStructures.running().generations();
        Addresses addresses = VmStructures.running().addresses();
        if (generations == null || addresses == null) {
            return Optional.empty();
        }
        return Optional.of(() -> {
            @Nullable Object[] slot = new Object[1];
            return object -> {
                slot[0] = object;
                long address = addresses.at(slot, 0);
                slot[0] = null;
                return generations.spaceAt(address).isYoung();
            };
        });
    }
}
