package dev.heapglass.inspect;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The options that concern inspection.
 *
 * @param maxMemoryBytes the cap on a walk's memory; empty for what heap and container can spare
 * @param cardPackages the packages whose stores are recorded from start-up; empty for none
 * @param watch the period of timed walks; null for none
 */
public record Settings(
        int threads,
        OptionalLong maxMemoryBytes,
        boolean portable,
        boolean stacks,
        List<String> cardPackages,
        boolean values,
        @Nullable Duration watch) {}
