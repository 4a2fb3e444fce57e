package dev.heapglass.refs;

import dev.heapglass.base.HeapChanged;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * The young GC that Parallel runs before a full one on JDK 17 and 21, predicted by a walk of its own. What it queues for
 * finalization is strongly held in the full GC, so the two together differ from a full GC alone.
 */
public final class Scavenge implements Forecast {
    /** Four slots of the set's table, and the tables before it. */
    private static final int ENTRY_BYTES = 48;

    /** It outlives its walk, and is soft for the same reason as that walk's handles. */
    private final SoftReference<Set<Reference<?>>> pending =
            new SoftReference<>(Collections.newSetFromMap(new IdentityHashMap<>()));

    private final ReferenceProcessor processor;

    /** Only if a {@link Prediction} {@link Prediction#dependsOnScavenge depends on it}. */
    public Scavenge(WhatIf full) {
        WhatIf young = new WhatIf(full.softPolicy(), full.msPerMb(), WhatIf.Span.YOUNG, full.discovery(), full.rules());
        // These two outcomes come from the phases, so from one thread.
        processor = new ReferenceProcessor(
                GcModel.of(young, false),
                ThreadDiscoverer.Mode.MARKING_THROUGH,
                store -> (reference, kind, referentClass, rule, outcome) -> {
                    if (outcome == Outcome.CLEARED || outcome == Outcome.FINALIZED) {
                        store.reserve(ENTRY_BYTES);
                        pending().add(reference);
                    }
                });
    }

    @Override
    public ReferenceProcessing processing() {
        return processor;
    }

    @Override
    public boolean isSettled() {
        return processor.isSettled();
    }

    /** The references that it hands to the Reference Handler thread. */
    Set<Reference<?>> pending() {
        Set<Reference<?>> references = pending.get();
        if (references == null) {
            throw HeapChanged.FILLING_UP;
        }
        return references;
    }
}
