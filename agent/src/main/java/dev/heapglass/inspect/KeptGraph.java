package dev.heapglass.inspect;

import dev.heapglass.graph.Graph;
import dev.heapglass.retention.Analysis;
import dev.heapglass.walk.ClassTotal;
import dev.heapglass.walk.WalkSummary;
import java.time.Duration;
import java.util.List;

/**
 * A graph as {@link Graphs} lends it to a reader. {@code analysis} may be used only until that reader returns.
 *
 * @param idBase the last id of the graph before, so that no id ever means two objects
 * @param startNanos when its walk started, by {@link System#nanoTime}
 * @param buildMillis how long walk and analysis took
 * @param nativeBytes the peak off the heap while it was built
 */
public record KeptGraph(
        Analysis analysis,
        List<ClassTotal> classes,
        WalkSummary summary,
        long idBase,
        long startNanos,
        long buildMillis,
        long nativeBytes) {

    /** The id by which users know an object. The root is 0 in every graph. */
    public long id(int object) {
        return object == Graph.ROOT ? 0 : idBase + object;
    }

    /** The time since its walk ended. */
    public Duration age() {
        return Duration.ofNanos(System.nanoTime() - startNanos).minusMillis(summary.millis());
    }
}
