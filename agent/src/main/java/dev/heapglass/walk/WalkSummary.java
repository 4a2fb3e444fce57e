package dev.heapglass.walk;

import java.time.Instant;
import java.util.List;

/**
 * How a walk went.
 *
 * @param complete false if it was cut short or lost objects to a change in the heap
 * @param cpuMillis the CPU time of the walker threads
 * @param route {@code tables} or {@code portable}
 * @param marks {@code address} or {@code identity}
 * @param heapBytes all that the walk allocated on the host's heap, which bounds what it held at once
 * @param nativeBytes the peak of its tables off the heap
 * @param warnings one sentence for each reason to doubt the totals, coverage included; shown above a text reply
 * @param switchedOff one sentence for each feature that does not work in this JVM; shown above a text reply
 * @param notes what else a reader may want to know, such as why the portable route was taken
 */
public record WalkSummary(
        boolean complete,
        Instant started,
        long millis,
        long cpuMillis,
        long objects,
        long bytes,
        String route,
        String marks,
        int threads,
        int attempts,
        long heapBytes,
        long nativeBytes,
        Coverage coverage,
        List<String> warnings,
        List<String> switchedOff,
        List<String> notes) {}
