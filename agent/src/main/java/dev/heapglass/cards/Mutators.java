package dev.heapglass.cards;

import dev.heapglass.base.AgentThread;
import dev.heapglass.jdk.ThreadFields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds the calling thread's {@link Mutator} without a lock. A {@code ThreadLocal} would be slower, leave entries in the
 * host's threads, and give each virtual thread its own. Threads add themselves at the head of a bucket; one thread at a
 * time removes.
 */
final class Mutators {
    static final int MAX_THREADS = 1 << 15;

    private static final int RECORDING_BITS = 12;
    private static final int BUCKETS = 1 << 11;
    private static final VarHandle BUCKET = MethodHandles.arrayElementVarHandle(Mutator[].class);

    private final @Nullable Mutator[] buckets = new Mutator[BUCKETS];
    private final AtomicInteger size = new AtomicInteger();
    private final AtomicInteger lastNumber = new AtomicInteger();
    private final AtomicLong turnedAway = new AtomicLong();
    private final int recording;

    Mutators(int recording) {
        this.recording = recording;
    }

    /** The short way: null unless the thread heads its bucket and {@code recording} is this one. */
    @Nullable
    Mutator likelyCurrent(int recording) {
        long id = ThreadFields.id(ThreadFields.currentCarrier());
        Mutator head = buckets[bucket(id)];
        return head != null && head.key == key(id, recording) ? head : null;
    }

    /** Null, and counted, if the thread cannot have one. */
    @Nullable
    Mutator current(int collections) {
        Thread thread = ThreadFields.currentCarrier();
        long id = ThreadFields.id(thread);
        for (Mutator mutator = buckets[bucket(id)]; mutator != null; mutator = mutator.next) {
            if (mutator.key == key(id, recording)) {
                return mutator;
            }
        }
        return add(thread, id, collections);
    }

    private @Nullable Mutator add(Thread thread, long id, int collections) {
        if (id == 0 || size.get() >= MAX_THREADS) {
            turnedAway.incrementAndGet();
            return null;
        }
        int number = thread instanceof AgentThread ? 0 : lastNumber.incrementAndGet();
        Mutator mutator = new Mutator(thread, key(id, recording), number, collections);
        size.incrementAndGet();
        do {
            mutator.next = head(bucket(id));
        } while (!replaceHead(bucket(id), mutator.next, mutator));
        return mutator;
    }

    void remove(Mutator mutator) {
        int bucket = bucket(mutator.key >>> RECORDING_BITS);
        if (!replaceHead(bucket, mutator, mutator.next)) {
            for (Mutator before = head(bucket); before != null; before = before.next) {
                if (before.next == mutator) {
                    before.next = mutator.next;
                }
            }
        }
        size.decrementAndGet();
    }

    List<Mutator> all() {
        List<Mutator> all = new ArrayList<>();
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            for (Mutator mutator = head(bucket); mutator != null; mutator = mutator.next) {
                all.add(mutator);
            }
        }
        return all;
    }

    /** The stores of threads that got no mutator. */
    long turnedAway() {
        return turnedAway.get();
    }

    private @Nullable Mutator head(int bucket) {
        return (Mutator) BUCKET.getVolatile(buckets, bucket);
    }

    private boolean replaceHead(int bucket, @Nullable Mutator expected, @Nullable Mutator head) {
        return BUCKET.compareAndSet(buckets, bucket, expected, head);
    }

    private static long key(long threadId, int recording) {
        return threadId << RECORDING_BITS | recording;
    }

    private static int bucket(long threadId) {
        return (int) threadId & (BUCKETS - 1);
    }
}
