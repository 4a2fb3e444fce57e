package dev.heapglass.refs;

import java.lang.ref.Reference;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What a young GC has done when the full GC that follows it starts.
 *
 * @param settled accepts, with its referent, each reference that it has cleared or queued, provided the referent is dead
 * @param pending those references, if known; they are roots of the full GC
 */
record Scavenged(BiPredicate<Reference<?>, Object> settled, Supplier<Set<Reference<?>>> pending) {
    /** Exact unless the young GC keeps what the full GC does not, through an old or a soft reference. */
    static Scavenged allGarbageIn(YoungGeneration generation) {
        Predicate<Object> young = generation.newTest();
        return new Scavenged((reference, referent) -> young.test(reference) && young.test(referent), Set::of);
    }

    static Scavenged exactly(Supplier<Set<Reference<?>>> pending) {
        return new Scavenged((reference, referent) -> pending.get().contains(reference), pending);
    }
}
