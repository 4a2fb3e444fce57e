package dev.heapglass.stacks;

import dev.heapglass.base.HeapUse;
import java.util.concurrent.atomic.AtomicLong;

/** The time that all threads together may spend on publishing unasked, and the heap that they may keep. Takes no lock. */
final class PublishingBudget {
    /**
     * How much a publication matters. Each may use the heap, and its threads' time, only up to its share, so that no
     * number of lesser ones can starve a greater.
     */
    enum Claim {
        /** The thread blocks all the time, so it will publish when a walk asks. */
        FREQUENT(false, 15, 50),

        /** It blocks often, or it parks where a walk can wake it. */
        ROUTINE(false, 35, 50),

        /** It may block for good, and nothing can ask it later. */
        RARE(false, 100, 100),

        NEW_ROUTINE(true, 20, 50),
        NEW_RARE(true, 100, 85);

        private final boolean ofNewThread;
        private final int timePercent;
        private final int heapPercent;

        Claim(boolean ofNewThread, int timePercent, int heapPercent) {
            this.ofNewThread = ofNewThread;
            this.timePercent = timePercent;
            this.heapPercent = heapPercent;
        }
    }

    /** One part in {@code divisor} of one core's time, of which {@code creditNanos} may be spent ahead. */
    private static final class Account {
        private final int divisor;
        private final long creditNanos;

        /** The moment up to which the time has been spent. */
        private final AtomicLong spentUntil = new AtomicLong(System.nanoTime());

        Account(int divisor, long creditNanos) {
            this.divisor = divisor;
            this.creditNanos = creditNanos;
        }
    }

    /**
     * New threads come in two ways. A service starts some hundreds at once, which the credit covers. Or it starts one for
     * each request, and then nearly all that they publish is wasted, so the rate is low.
     */
    private final Account newThreads = new Account(5000, 120_000_000);

    private final Account lastingThreads = new Account(500, 60_000_000);
    private final long maxHeldBytes = Math.min(1 << 20, HeapUse.maxBytes() / 64);
    private final AtomicLong heldBytes = new AtomicLong();

    boolean hasTime(Claim claim, long now) {
        Account account = accountOf(claim);
        return account.spentUntil.get() - now < account.creditNanos * account.divisor / 100 * claim.timePercent;
    }

    /** A negative time gives some back. */
    void spendTime(Claim claim, long nanos, long now) {
        Account account = accountOf(claim);
        long until;
        do {
            until = account.spentUntil.get();
        } while (!account.spentUntil.compareAndSet(until, now + Math.max(0, until - now) + nanos * account.divisor));
    }

    private Account accountOf(Claim claim) {
        return claim.ofNewThread ? newThreads : lastingThreads;
    }

    /** By how much what is kept may grow. */
    long bytesLeft(Claim claim) {
        return Math.max(0, limit(claim) - heldBytes.get());
    }

    /** Always succeeds for an amount that is not positive. */
    boolean tryKeep(Claim claim, long moreBytes) {
        if (heldBytes.addAndGet(moreBytes) > limit(claim) && moreBytes > 0) {
            release(moreBytes);
            return false;
        }
        return true;
    }

    void release(long bytes) {
        heldBytes.addAndGet(-bytes);
    }

    private long limit(Claim claim) {
        return maxHeldBytes / 100 * claim.heapPercent;
    }
}
