package dev.heapglass.walk;

import dev.heapglass.base.HeapUse;
import dev.heapglass.base.MemoryBudget;
import dev.heapglass.base.Progress;
import dev.heapglass.base.Refusal;
import dev.heapglass.base.Units;
import dev.heapglass.hotspot.Collector;
import dev.heapglass.jdk.FullCollections;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * Decides whether the heap can afford one more attempt, before that allocates anything. For one thread.
 *
 * <p>In a crowded heap even garbage has a price: each time that walks have allocated all the room, the host pays for one more
 * full collection. And an attempt that a full collection has broken most likely helped to cause it. So there the attempts are
 * rationed, in units of one full collection.
 */
final class HeapRation {
    /** The batches, stack and caches of one thread. */
    private static final long BYTES_PER_THREAD = 128 << 10;

    /** The lists of classes, and the garbage from scanning each one's mirror. */
    private static final long BYTES_PER_CLASS = 128;

    /** The first walk also loads and links its own code. */
    private static final long FIRST_WALK_BYTES = 768 << 10;

    /** A heap is crowded if it never has this share of its size free. */
    private static final int CROWDED_SHARE = 8;

    private static final double MOST_CREDIT = 1.25;

    /** Walks may add one full collection to so many, and one in each {@link #NANOS_PER_CREDIT}. */
    private static final double FULL_COLLECTIONS_PER_CREDIT = 25;

    private static final double NANOS_PER_CREDIT = 60e9;

    /** Epsilon never frees anything, so there all walks together get this share of the room that the first one found. */
    private static final int EPSILON_SHARE = 10;

    private final long roomAtFirst = HeapUse.freeBytes();
    private long spentBytes;
    private double credit = MOST_CREDIT;
    private long fullCollections = FullCollections.count();
    private long nanos = System.nanoTime();

    /** Reserves the heap that every attempt needs, or throws a {@link Refusal}. */
    void admit(MemoryBudget budget, int threads, Progress progress) {
        long bytes = threads * BYTES_PER_THREAD
                + ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() * BYTES_PER_CLASS
                + (spentBytes == 0 ? FIRST_WALK_BYTES : 0);
        earn();
        if (Collector.running() == Collector.EPSILON && spentBytes + bytes > roomAtFirst / EPSILON_SHARE) {
            throw new Refusal(
                    Refusal.Kind.NO_MEMORY,
                    "Epsilon never frees the heap that a walk takes, and walks have taken " + Units.bytes(spentBytes)
                            + " of the " + Units.bytes(roomAtFirst / EPSILON_SHARE) + " that they may");
        } else if (credit <= 0 && isCrowded(HeapUse.freeBytes())) {
            throw new Refusal(
                    Refusal.Kind.NO_MEMORY,
                    "the host's heap is so full that more walks would cost it full collections; ask again in "
                            + Units.age(Duration.ofNanos((long) (-credit * NANOS_PER_CREDIT))
                                    .plusSeconds(1)));
        }
        HeapRoom.reserve(budget, bytes, progress);
    }

    /**
     * After an attempt.
     *
     * @param roomBytes the most that was free during it
     */
    void charge(long allocatedBytes, long roomBytes, boolean failed) {
        boolean broken = failed && FullCollections.count() != fullCollections;
        earn();
        spentBytes += allocatedBytes;
        if (isCrowded(roomBytes)) {
            credit -= Math.min(1, (double) allocatedBytes / Math.max(1, roomBytes) + (broken ? 1 : 0));
        }
    }

    private void earn() {
        long fullNow = FullCollections.count();
        long now = System.nanoTime();
        credit = Math.min(
                MOST_CREDIT,
                credit + (fullNow - fullCollections) / FULL_COLLECTIONS_PER_CREDIT + (now - nanos) / NANOS_PER_CREDIT);
        fullCollections = fullNow;
        nanos = now;
    }

    private static boolean isCrowded(long roomBytes) {
        return roomBytes < HeapUse.maxBytes() / CROWDED_SHARE;
    }
}
