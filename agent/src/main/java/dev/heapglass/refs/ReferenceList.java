package dev.heapglass.refs;

import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
import dev.heapglass.jdk.ReferenceFields;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A discovered list. HotSpot links its lists through the references themselves; we may not write to those, so a
 * reference costs one slot of a small array on the host's heap. It holds no referent. Not thread-safe.
 */
final class ReferenceList {
    private static final int SEGMENT = 256;

    private final HandleStore store;
    private final List<Handle<@Nullable Object[]>> segments = new ArrayList<>();
    private int usedOfLast = SEGMENT;

    /** Sees each entry whose referent is dead. */
    interface Sieve {
        boolean keeps(Reference<?> reference, Object referent, Class<?> referentClass);
    }

    /** Sees each of the others. The class is null if the reference has been cleared since it was listed. */
    interface Dropped {
        void accept(Reference<?> reference, @Nullable Class<?> referentClass);
    }

    ReferenceList(HandleStore store) {
        this.store = store;
    }

    void add(Reference<?> reference) {
        if (usedOfLast == SEGMENT) {
            store.reserve(HandleStore.arrayBytes(SEGMENT));
            segments.add(store.newArray(SEGMENT));
            usedOfLast = 0;
        }
        segments.get(segments.size() - 1).value()[usedOfLast++] = reference;
    }

    boolean isEmpty() {
        return segments.isEmpty();
    }

    /** Moves every entry to {@code other}. */
    void moveTo(ReferenceList other) {
        if (!isEmpty()) {
            other.segments.addAll(segments);
            other.usedOfLast = SEGMENT;
            segments.clear();
            usedOfLast = SEGMENT;
        }
    }

    /** Hands over each entry that still has a referent, and empties the list. */
    void drainTo(BiConsumer<Reference<?>, Object> action) {
        retain(referent -> false, (reference, type) -> {}, (reference, referent, type) -> {
            action.accept(reference, referent);
            return false;
        });
    }

    /**
     * Keeps the entries whose referents are not {@code alive} and that {@code dead} keeps. Nothing may be added meanwhile.
     * The reference, its referent and the referent's mark each miss the cache; in loops of their own, many of these misses
     * are in flight at once.
     */
    void retain(Predicate<Object> alive, Dropped others, Sieve dead) {
        if (isEmpty()) {
            return;
        }
        Handle<@Nullable Object[]> referents = store.newArray(SEGMENT);
        boolean[] isAlive = new boolean[SEGMENT];
        usedOfLast = SEGMENT;
        segments.removeIf(segment -> {
            loadReferents(segment, referents);
            for (int i = 0; i < SEGMENT; i++) {
                Object referent = referents.value()[i];
                isAlive[i] = referent != null && alive.test(referent);
            }
            boolean empty = true;
            for (int i = 0; i < SEGMENT; i++) {
                if (segment.value()[i] instanceof Reference<?> reference
                        && keeps(reference, referents.value()[i], isAlive[i], others, dead)) {
                    empty = false;
                } else {
                    segment.value()[i] = null;
                }
            }
            if (empty) {
                segment.release();
            }
            return empty;
        });
        referents.release();
    }

    private static boolean keeps(
            Reference<?> reference, @Nullable Object referent, boolean isAlive, Dropped others, Sieve dead) {
        if (referent == null || isAlive) {
            others.accept(reference, referent == null ? null : referent.getClass());
            return false;
        }
        return dead.keeps(reference, referent, referent.getClass());
    }

    /** The store into an array reads the referent's class, which is the second miss. */
    private static void loadReferents(Handle<@Nullable Object[]> segment, Handle<@Nullable Object[]> referents) {
        for (int i = 0; i < SEGMENT; i++) {
            Object referent =
                    segment.value()[i] instanceof Reference<?> reference ? ReferenceFields.referent(reference) : null;
            referents.value()[i] = referent;
        }
    }
}
