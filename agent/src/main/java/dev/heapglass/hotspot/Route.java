package dev.heapglass.hotspot;

import dev.heapglass.jdk.Feature;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How this JVM's objects are read: through libjvm's tables, or by portable means.
 *
 * @param addresses null on the portable route
 * @param generations null on the portable route, and under a collector without fixed generations
 * @param fallback why the portable route was taken although it was not asked for; otherwise null
 */
public record Route(
        String name,
        Shapes shapes,
        @Nullable Addresses addresses,
        @Nullable Generations generations,
        @Nullable String fallback) {
    private static final String BLIND_SPOT =
            "The portable route cannot see objects that only constant pools hold, such as string literals.";

    /** The tables if they pass their self-checks; the portable route if not, or if {@code portable} asks for it. */
    public static Route choose(Instrumentation instrumentation, boolean portable) {
        return portable ? portable(instrumentation, null) : choose(instrumentation, VmStructures.running());
    }

    static Route choose(Instrumentation instrumentation, VmStructures vm) {
        TableShapes shapes = vm.shapes();
        if (shapes == null) {
            return portable(instrumentation, vm.mismatch());
        }
        try {
            shapes.verify(instrumentation);
            return new Route("tables", shapes, vm.addresses(), vm.generations(), null);
        } catch (VmTables.Mismatch mismatch) {
            return portable(instrumentation, mismatch.getMessage());
        }
    }

    /** A sentence for each thing that is switched off in this JVM. */
    public List<String> switchedOff() {
        List<String> notes = new ArrayList<>(Feature.notes());
        if (fallback != null) {
            notes.add(0, "Took the portable route because " + fallback + ".");
        }
        return List.copyOf(notes);
    }

    /** What a reader of the results should know: {@link #switchedOff}, and what this route never sees. */
    public List<String> notes() {
        return Stream.concat(switchedOff().stream(), Stream.ofNullable(addresses == null ? BLIND_SPOT : null))
                .toList();
    }

    private static Route portable(Instrumentation instrumentation, @Nullable String fallback) {
        return new Route("portable", new PortableShapes(instrumentation), null, null, fallback);
    }
}
