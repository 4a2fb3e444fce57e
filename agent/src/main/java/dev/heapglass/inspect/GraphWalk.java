package dev.heapglass.inspect;

import dev.heapglass.base.HeapUse;
import dev.heapglass.base.MemoryBudget;
import dev.heapglass.base.Progress;
import dev.heapglass.base.Refusal;
import dev.heapglass.base.Units;
import dev.heapglass.graph.Graph;
import dev.heapglass.graph.GraphBuilder;
import dev.heapglass.graph.Probe;
import dev.heapglass.retention.Analysis;
import dev.heapglass.retention.JdkProbe;
import dev.heapglass.walk.Walk;
import dev.heapglass.walk.WalkConsumer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Walks for a graph and analyses it, having first made sure that it will fit. For use inside a job. */
final class GraphWalk {
    /** The peak for a heap in which few objects are shared, and for one in which most are. */
    private static final int LEAST_BYTES_PER_OBJECT = 28;

    private static final int MOST_BYTES_PER_OBJECT = 96;
    private static final long FIXED_BYTES = 8 << 20;
    private static final int SMALLEST_OBJECT_BYTES = 16;

    private final Inspector inspector;

    GraphWalk(Inspector inspector) {
        this.inspector = inspector;
    }

    /**
     * Returns about how many objects there are, erring on the high side. They are counted if the graph might not fit.
     *
     * @param keptBytes what dropping the kept graph would free
     * @throws Refusal if the graph cannot fit
     */
    long estimate(long keptBytes, Progress progress) {
        long left = inspector.budget().forNextJob().nativeBytesLeft() + keptBytes;

        long objects = HeapUse.usedBytes() / SMALLEST_OBJECT_BYTES;
        if (bytes(objects, LEAST_BYTES_PER_OBJECT) > left) {
            objects = count(progress);
            if (bytes(objects, LEAST_BYTES_PER_OBJECT) > left) {
                throw tooLarge(objects, left);
            }
        }
        return objects;
    }

    KeptGraph build(long expectedObjects, Set<Probe> extraProbes, long idBase, Progress progress) {
        Set<Probe> probes = new HashSet<>(extraProbes);
        probes.addAll(List.of(JdkProbe.values()));
        MemoryBudget budget = inspector.budget().forNextJob();
        long left = budget.nativeBytesLeft();
        long startNanos = System.nanoTime();
        try {
            Walk<GraphBuilder> walk =
                    inspector.walker().walk(() -> new GraphBuilder(budget, expectedObjects, probes), progress);
            Analysis analysis = new Analysis(finish(walk.consumer()), progress);
            long millis = (System.nanoTime() - startNanos) / 1_000_000;
            return new KeptGraph(
                    analysis, walk.classes(), walk.summary(), idBase, startNanos, millis, budget.peakNativeBytes());
        } catch (Refusal refusal) {
            // The budget knows only the step that failed, not what the whole would have taken.
            boolean outgrown = refusal.kind() == Refusal.Kind.NO_MEMORY && budget.peakNativeBytes() > left / 2;
            throw outgrown ? tooLarge(count(progress), left) : refusal;
        }
    }

    private static Graph finish(GraphBuilder builder) {
        try {
            return builder.build();
        } catch (RuntimeException | Error e) {
            builder.discard();
            throw e;
        }
    }

    private long count(Progress progress) {
        return inspector
                .walker()
                .walk(() -> new WalkConsumer() {}, progress)
                .summary()
                .objects();
    }

    private static long bytes(long objects, int perObject) {
        return FIXED_BYTES + objects * perObject;
    }

    private Refusal tooLarge(long objects, long left) {
        boolean capped = inspector.budget().isCapped();
        return new Refusal(
                Refusal.Kind.NO_MEMORY,
                "a graph of these " + Units.count(objects) + " objects needs "
                        + Units.bytes(Math.max(left, bytes(objects, LEAST_BYTES_PER_OBJECT))) + " to "
                        + Units.bytes(Math.max(left * 3 / 2, bytes(objects, MOST_BYTES_PER_OBJECT)))
                        + " outside the heap, and "
                        + (capped
                                ? "maxMemory is "
                                        + Units.bytes(inspector
                                                .settings()
                                                .maxMemoryBytes()
                                                .orElse(left)) + "; raise maxMemory"
                                : "the host can spare " + Units.bytes(left) + "; raise its memory limit")
                        + ", or use /histogram, which needs far less");
    }
}
