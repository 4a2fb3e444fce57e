package dev.heapglass.refs;

import dev.heapglass.jdk.Raw;
import dev.heapglass.jdk.ReferenceFields;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A discovered list. HotSpot links its lists through the references themselves; we may not write to those, so a
 * reference costs one slot of a small array on the host's heap. It holds no referent. Not thread-safe.
 */
final class ReferenceList {
    private static final int SEGMENT = 256;
    private static final long SEGMENT_BYTES = 32 + SEGMENT * (long) Raw.REFERENCE_BYTES;

    private final LongConsumer reserveHeap;
    private final List<@Nullable Reference<?>[]> segments = new ArrayList<>();
    private @Nullable Reference<?>[] tail = {};
    private int used;

    /** Sees each entry whose referent is dead. */
    interface Sieve {
        boolean keeps(Reference<?> reference, Object referent, Class<?> referentClass);
    }

    /** Sees each of the others. The class is null if the reference has been cleared since it was listed. */
    interface Dropped {
        void accept(Reference<?> reference, @Nullable Class<?> referentClass);
    }

    ReferenceList(LongConsumer reserveHeap) {
        this.reserveHeap = reserveHeap;
    }

    void add(Reference<?> reference) {
        if (used == tail.length) {
            reserveHeap.accept(SEGMENT_BYTES);
            tail = new Reference<?>[SEGMENT];
            segments.add(tail);
            used = 0;
        }
        tail[used++] = reference;
    }

    boolean isEmpty() {
        return segments.isEmpty();
    }

    /** Empties the segments too: as old garbage they would keep their entries through a young GC. */
    void clear() {
        segments.forEach(segment -> Arrays.fill(segment, null));
        segments.clear();
        used = tail.length;
    }

    /** Moves every entry to {@code other}. */
    void moveTo(ReferenceList other) {
        other.segments.addAll(segments);
        segments.clear();
        used = tail.length;
    }

    /** Hands over each entry that still has a referent, and empties the list. */
    void drainTo(BiConsumer<Reference<?>, Object> action) {
        @Nullable Object[] referents = new Object[SEGMENT];
        for (@Nullable Reference<?>[] segment : segments) {
            loadReferents(segment, referents);
            for (int i = 0; i < SEGMENT; i++) {
                Object referent = referents[i];
                if (referent != null) {
                    action.accept(Objects.requireNonNull(segment[i]), referent);
                }
            }
        }
        Arrays.fill(referents, null);
        clear();
    }

    /**
     * Keeps the entries whose referents are not {@code alive} and that {@code dead} keeps. Nothing may be added meanwhile.
     * The reference, its referent and the referent's mark each miss the cache; in loops of their own, many of these misses
     * are in flight at once.
     */
    void retain(Predicate<Object> alive, Dropped others, Sieve dead) {
        if (segments.isEmpty()) {
            return;
        }
        @Nullable Object[] referents = new Object[SEGMENT];
        @Nullable Class<?>[] classes = new Class<?>[SEGMENT];
        boolean[] isAlive = new boolean[SEGMENT];
        used = tail.length;
        segments.removeIf(segment -> {
            loadReferents(segment, referents);
            for (int i = 0; i < SEGMENT; i++) {
                Object referent = referents[i];
                classes[i] = referent == null ? null : referent.getClass();
            }
            for (int i = 0; i < SEGMENT; i++) {
                Object referent = referents[i];
                isAlive[i] = referent != null && alive.test(referent);
            }
            boolean empty = true;
            for (int i = 0; i < SEGMENT; i++) {
                Reference<?> reference = segment[i];
                Object referent = referents[i];
                if (reference == null) {
                    continue;
                }
                if (referent == null || isAlive[i]) {
                    others.accept(reference, classes[i]);
                    segment[i] = null;
                } else if (dead.keeps(reference, referent, referent.getClass())) {
                    empty = false;
                } else {
                    segment[i] = null;
                }
            }
            return empty;
        });
        Arrays.fill(referents, null);
    }

    private static void loadReferents(@Nullable Reference<?>[] segment, @Nullable Object[] referents) {
        for (int i = 0; i < SEGMENT; i++) {
            Reference<?> reference = segment[i];
            referents[i] = reference == null ? null : ReferenceFields.referent(reference);
        }
    }
}
