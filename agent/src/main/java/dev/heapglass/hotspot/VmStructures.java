package dev.heapglass.hotspot;

import dev.heapglass.jdk.Feature;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that we take from libjvm's tables, read once.
 *
 * @param mismatch why the tables cannot be used; everything else is then null
 * @param shapes not yet {@linkplain TableShapes#verify verified}
 * @param generations null under a collector without fixed generations, and if {@link Feature#GENERATIONS} is off
 */
public record VmStructures(
        @Nullable String mismatch,
        @Nullable TableShapes shapes,
        @Nullable Addresses addresses,
        @Nullable Generations generations,
        @Nullable G1Liveness g1Liveness) {
    private static @Nullable VmStructures running;

    public static synchronized VmStructures running() {
        if (running == null) {
            running = read(VmTables::new);
        }
        return running;
    }

    static VmStructures read(Supplier<VmTables> source) {
        try {
            VmTables tables = source.get();
            TableShapes shapes = new TableShapes(tables);
            Addresses addresses = Addresses.read(tables);
            return withGenerations(tables, shapes, addresses);
        } catch (VmTables.Mismatch mismatch) {
            return new VmStructures(String.valueOf(mismatch.getMessage()), null, null, null, null);
        }
    }

    private static VmStructures withGenerations(VmTables tables, TableShapes shapes, Addresses addresses) {
        try {
            Generations generations = Feature.GENERATIONS.isOn() ? Generations.of(tables) : null;
            G1Liveness liveness = generations instanceof G1Regions regions ? new G1Liveness(tables, regions) : null;
            return new VmStructures(null, shapes, addresses, generations, liveness);
        } catch (VmTables.Mismatch mismatch) {
            Feature.GENERATIONS.switchOff(String.valueOf(mismatch.getMessage()));
            return new VmStructures(null, shapes, addresses, null, null);
        }
    }
}
