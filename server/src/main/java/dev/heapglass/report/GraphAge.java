package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.graph.Graph;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.retention.Places;
import java.time.Duration;
import java.time.Instant;

/**
 * Which graph a reply comes from.
 *
 * @param keepSeconds how long it outlives its last use
 * @param peakNativeBytes what building it took outside the heap
 */
public record GraphAge(
        Instant taken,
        long ageMillis,
        long keepSeconds,
        long objects,
        long bytes,
        long directBytes,
        long buildMillis,
        long peakNativeBytes) {

    public static GraphAge of(KeptGraph graph, Duration keep) {
        Places places = graph.analysis().places();
        return new GraphAge(
                graph.summary().started(),
                graph.age().toMillis(),
                keep.toSeconds(),
                graph.summary().objects(),
                graph.analysis().dominators().retainedBytes(Graph.ROOT),
                places.heldDirectBytes(Places.TOP),
                graph.buildMillis(),
                graph.nativeBytes());
    }

    public void print(Text text) {
        text.format(
                "Graph of %s objects, %s, %s old. Its ids last until the next graph, or %s without use.",
                Units.count(objects),
                Units.bytes(bytes),
                Units.age(Duration.ofMillis(ageMillis)),
                Units.age(Duration.ofSeconds(keepSeconds)));
    }
}
