package dev.heapglass.inspect;

import dev.heapglass.histogram.Sample;
import dev.heapglass.walk.ClassTotal;
import dev.heapglass.walk.Walk;
import dev.heapglass.walk.WalkSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is remembered of past walks: their cost, and up to 600 KB of samples. Holds no class. Thread-safe. */
public final class History {
    /** A day, at {@code watch=10m}. */
    public static final int CAPACITY = 144;

    private final Duration spacing;
    private final Deque<Sample> samples = new ArrayDeque<>();
    private Instant slotOpened = Instant.EPOCH;
    private @Nullable WalkSummary lastWalk;
    private Cost cost = new Cost(0, 0, 0);

    /** All walks so far, for whatever purpose. */
    public record Cost(long walks, long incompleteWalks, long cpuMillis) {}

    /** Of walks within {@code spacing} only the last is kept, so that a burst of requests pushes out no history. */
    public History(Duration spacing) {
        this.spacing = spacing;
    }

    /** For {@link Inspector#onWalk}. Only a census is sampled: a graph lacks the agent, and a what-if is not the heap. */
    public void walked(Walk<?> walk) {
        count(walk.summary());
        if (walk.consumer().graph() == null && walk.consumer().references() == null) {
            sample(walk.summary(), walk.classes());
        }
    }

    /** The oldest first. */
    public synchronized List<Sample> samples() {
        return List.copyOf(samples);
    }

    /** Of any kind, complete or not. */
    public synchronized Optional<WalkSummary> lastWalk() {
        return Optional.ofNullable(lastWalk);
    }

    public synchronized Cost cost() {
        return cost;
    }

    /** An incomplete walk is passed over, since it would read as shrinkage. */
    void sample(WalkSummary walk, List<ClassTotal> classes) {
        if (walk.complete()) {
            add(new Sample(walk.started(), classes));
        }
    }

    private synchronized void add(Sample sample) {
        if (Duration.between(slotOpened, sample.taken()).abs().compareTo(spacing) < 0) {
            samples.pollLast();
        } else {
            slotOpened = sample.taken();
        }
        if (samples.size() == CAPACITY) {
            samples.removeFirst();
        }
        samples.add(sample);
    }

    private synchronized void count(WalkSummary walk) {
        // A host may switch off the measurement of CPU time.
        long cpuMillis = walk.cpuMillis() > 0 ? walk.cpuMillis() : walk.millis() * walk.threads();
        cost = new Cost(cost.walks + 1, cost.incompleteWalks + (walk.complete() ? 0 : 1), cost.cpuMillis + cpuMillis);
        lastWalk = walk;
    }
}
