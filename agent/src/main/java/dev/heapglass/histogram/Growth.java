package dev.heapglass.histogram;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A class that keeps growing. A run of samples is cut into thirds, and the lowest size in each third must exceed the
 * median of the third before. So a single step does not count, nor does a cache that fills and empties, but a leak
 * beneath such a cache does once it gains more than the swing in a third.
 * The run is the whole history or, for a leak that began later, its last half, quarter and so on.
 *
 * @param growthBytes from the first third's median to the last third's
 * @param since the start of the run
 */
public record Growth(String name, long instances, long bytes, long growthBytes, long bytesPerHour, Instant since) {
    public static final int LEAST_SAMPLES = 6;

    private static final long LEAST_BYTES = 1 << 20;
    /** Growth counts from one part in this many of the class's size. */
    private static final int LEAST_SHARE = 50;
    /** Each of the two rises must be one part in this many of both, or a step and some noise would pass. */
    private static final int LEAST_RISE = 8;

    /** The greatest growth first. {@code samples} has the oldest first. */
    public static List<Growth> find(List<Sample> samples) {
        if (samples.size() < LEAST_SAMPLES) {
            return List.of();
        }
        return samples.get(samples.size() - 1).largest().stream()
                .filter(size -> size.bytes() >= LEAST_BYTES)
                .flatMap(size -> inLongestRun(size, samples).stream())
                .sorted(Comparator.comparingLong(Growth::growthBytes).reversed())
                .toList();
    }

    private static Optional<Growth> inLongestRun(Sample.Size now, List<Sample> samples) {
        for (int length = samples.size(); ; length = Math.max(LEAST_SAMPLES, length / 2)) {
            Optional<Growth> growth = inRun(now, samples.subList(samples.size() - length, samples.size()));
            if (growth.isPresent() || length == LEAST_SAMPLES) {
                return growth;
            }
        }
    }

    private static Optional<Growth> inRun(Sample.Size now, List<Sample> run) {
        int third = run.size() / 3;
        Part early = Part.of(now.name(), run.subList(0, third));
        Part middle = Part.of(now.name(), run.subList(third, run.size() - third));
        Part late = Part.of(now.name(), run.subList(run.size() - third, run.size()));
        long growth = late.median - early.median;
        if (growth < Math.max(LEAST_BYTES, now.bytes() / LEAST_SHARE)
                || !middle.risesAbove(early, growth / LEAST_RISE)
                || !late.risesAbove(middle, growth / LEAST_RISE)) {
            return Optional.empty();
        }
        double hours = Math.max(1, Duration.between(early.time, late.time).toMillis()) / 3.6e6;
        return Optional.of(new Growth(
                now.name(),
                now.instances(),
                now.bytes(),
                growth,
                Math.round(growth / hours),
                run.get(0).taken()));
    }

    private record Part(long lowest, long median, Instant time) {
        static Part of(String name, List<Sample> samples) {
            long[] bytes = samples.stream()
                    .mapToLong(sample -> sample.bytesAtMost(name))
                    .toArray();
            Arrays.sort(bytes);
            int middle = bytes.length / 2;
            return new Part(bytes[0], bytes[middle], samples.get(middle).taken());
        }

        boolean risesAbove(Part before, long leastRise) {
            return lowest > before.median && median - before.median >= leastRise;
        }
    }
}
