package dev.heapglass.refs;

import dev.heapglass.handles.HandleStore;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** How one walk treats {@code java.lang.ref}. The walk itself never reads {@code referent} or {@code discovered}. */
public interface ReferenceProcessing {
    /**
     * A discoverer for one walker thread, asked for before the walk starts.
     *
     * @param store where it keeps whatever refers to the host
     */
    Discoverer newDiscoverer(HandleStore store);

    /** Runs the processing phases once the strong roots are traced. What is marked on return is the live set. */
    void process(Marking marking);

    /** May trace on, to measure what the GC would free. Nothing traced here counts as live. */
    default void measureDead(Marking marking) {}

    /** One thread's discovered lists. */
    interface Discoverer {
        /** Sees each reachable reference once. Returns its referent to have it traced now, or null. */
        @Nullable
        Object discover(Reference<?> reference);
    }
}
