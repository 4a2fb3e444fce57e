package dev.heapglass.refs;

import dev.heapglass.vm.Addresses;
import dev.heapglass.vm.Generations;
import dev.heapglass.vm.VmTables;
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
        return Real.GENERATION;
    }

    /** Reads the tables once, at first use. */
    final class Real {
        private static final Optional<YoungGeneration> GENERATION = fromTables();

        private Real() {}
    }

    private static Optional<YoungGeneration> fromTables() {
        try {
            VmTables tables = new VmTables();
            return Generations.of(tables).map(generations -> of(generations, new Addresses(tables)));
        } catch (VmTables.Mismatch unreadable) {
            return Optional.empty();
        }
    }

    private static YoungGeneration of(Generations generations, Addresses addresses) {
        return () -> {
            @Nullable Object[] slot = new Object[1];
            return object -> {
                slot[0] = object;
                long address = addresses.at(slot, 0);
                slot[0] = null;
                return generations.spaceAt(address).isYoung();
            };
        };
    }
}
