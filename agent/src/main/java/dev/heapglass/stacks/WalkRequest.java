package dev.heapglass.stacks;

import dev.heapglass.jdk.Allowance;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One walk's wish that every thread publish once more. The walk pays for those publications, and holds the ones that the
 * {@link PublishingBudget} has no room for. It holds them softly, so the JVM takes them back sooner than run out of memory.
 */
final class WalkRequest {
    final long nanos;
    final Allowance allowance;
    private final SoftReference<Map<ThreadSlot, Publication>> extra = new SoftReference<>(new ConcurrentHashMap<>());

    WalkRequest(long nanos, Allowance allowance) {
        this.nanos = nanos;
        this.allowance = allowance;
    }

    /** Whether the slot's thread has yet to answer. */
    boolean awaits(ThreadSlot slot) {
        return slot.answeredNanos != nanos;
    }

    void hold(ThreadSlot slot, Publication publication) {
        Map<ThreadSlot, Publication> held = extra.get();
        if (held != null) {
            held.put(slot, publication);
        }
    }

    /** The latest that the slot's thread has published. A walk reads it once, so the request lets go of it. */
    @Nullable
    Publication take(ThreadSlot slot) {
        Map<ThreadSlot, Publication> held = extra.get();
        Publication ours = held == null ? null : held.remove(slot);
        Publication kept = slot.publication;
        return ours == null || (kept != null && kept.nanos - ours.nanos > 0) ? kept : ours;
    }

    void end() {
        extra.clear();
    }
}
