package dev.heapglass.refs;

import dev.heapglass.vm.Raw;
import dev.heapglass.vm.ReferenceFields;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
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

    /** Sees an entry with its referent, which is null if it has been cleared since it was listed. */
    interface Sieve {
        boolean keeps(Reference<?> reference, @Nullable Object referent, @Nullable Class<?> referentClass);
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

    /** Drops the entries that {@code sieve} does not keep, and says whether any is left. It must not add to this list. */
    boolean retain(Sieve sieve) {
        if (segments.isEmpty()) {
            return false;
        }
        @Nullable Object[] referents = new Object[SEGMENT];
        @Nullable Class<?>[] classes = new Class<?>[SEGMENT];
        used = tail.length;
        segments.removeIf(segment -> {
            load(segment, referents, classes);
            boolean empty = true;
            for (int i = 0; i < SEGMENT; i++) {
                Reference<?> reference = segment[i];
                if (reference != null && sieve.keeps(reference, referents[i], classes[i])) {
                    empty = false;
                } else {
                    segment[i] = null;
                }
            }
            return empty;
        });
        Arrays.fill(referents, null);
        return !segments.isEmpty();
    }

    /** Each load misses the cache. In loops of their own, many are in flight at once. */
    private static void load(
            @Nullable Reference<?>[] segment, @Nullable Object[] referents, @Nullable Class<?>[] classes) {
        for (int i = 0; i < SEGMENT; i++) {
            Reference<?> reference = segment[i];
            referents[i] = reference == null ? null : ReferenceFields.referent(reference);
        }
        for (int i = 0; i < SEGMENT; i++) {
            Object referent = referents[i];
            classes[i] = referent == null ? null : referent.getClass();
        }
    }
}
