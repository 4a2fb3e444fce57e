package dev.heapglass.leaks;

import dev.heapglass.graph.Columns;
import dev.heapglass.graph.Graph;
import dev.heapglass.retention.Analysis;
import dev.heapglass.retention.ShortestPaths;
import dev.heapglass.vm.NativeInts;
import java.util.function.IntBinaryOperator;

/** A number of 31 bits that is handed down each object's path, worked out when it is asked for: 4 bytes an object. */
final class AlongPaths {
    private final ShortestPaths paths;
    private final IntBinaryOperator step;

    /** The complement of each number, so that 0 is "not yet known". */
    private final NativeInts known;

    private final NativeInts stack;

    /** {@code step} is given the holder's number, which is 0 for the root, and the object. */
    AlongPaths(Analysis analysis, Columns scratch, IntBinaryOperator step) {
        this.paths = analysis.paths();
        this.step = step;
        known = scratch.zeros(analysis.graph().size());
        known.set(Graph.ROOT, ~0);
        stack = scratch.empty();
    }

    int of(int object) {
        int depth = 0;
        int at = object;
        for (; known.get(at) == 0; at = paths.holder(at)) {
            stack.growTo(depth + 1);
            stack.set(depth++, at);
        }
        int number = ~known.get(at);
        while (depth > 0) {
            at = stack.get(--depth);
            number = step.applyAsInt(number, at);
            known.set(at, ~number);
        }
        return number;
    }
}
