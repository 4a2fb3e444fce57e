package dev.heapglass.vm;

import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How this JVM's objects are read: through libjvm's tables, or by portable means.
 *
 * @param addresses null on the portable route
 * @param generations null on the portable route, and under a collector without fixed generations
 * @param notes what a reader of the results should know about the route
 */
public record Route(
        String name,
        Shapes shapes,
        @Nullable Addresses addresses,
        @Nullable Generations generations,
        List<String> notes) {
    private static final String BLIND_SPOT =
            "The portable route cannot see objects that only constant pools hold, such as string literals.";

    /** The tables if they pass their self-checks; the portable route if not, or if {@code portable} asks for it. */
    public static Route choose(Instrumentation instrumentation, boolean portable) {
        return portable ? portable(instrumentation, List.of(BLIND_SPOT)) : choose(instrumentation, VmTables::new);
    }

    static Route choose(Instrumentation instrumentation, Supplier<VmTables> source) {
        try {
            VmTables tables = source.get();
            return new Route(
                    "tables",
                    new TableShapes(tables, instrumentation),
                    new Addresses(tables),
                    Generations.of(tables).orElse(null),
                    List.of());
        } catch (VmTables.Mismatch mismatch) {
            return portable(
                    instrumentation,
                    List.of("Took the portable route because " + mismatch.getMessage() + ".", BLIND_SPOT));
        }
    }

    private static Route portable(Instrumentation instrumentation, List<String> notes) {
        return new Route("portable", new PortableShapes(instrumentation), null, null, notes);
    }
}
