package dev.heapglass.refs;

import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** Hears, on one thread, the last word on each reference that the GC would reach. */
interface Verdicts {
    /** {@code referentClass} is null if the reference is cleared. */
    void record(Reference<?> reference, Kind kind, @Nullable Class<?> referentClass, Rule rule, Outcome outcome);
}
