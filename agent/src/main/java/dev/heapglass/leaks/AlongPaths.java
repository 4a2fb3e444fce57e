package dev.heapglass.leaks;

import dev.heapglass.graph.Graph;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/**
 * A number of 31 bits that is handed down a tree of objects, and worked out when it is asked for. Few objects usually
 * are, so memory is taken a page at a time: at most 4 bytes an object.
 */
final class AlongPaths {
    private static final int PAGE = 256;

    private final IntUnaryOperator parent;
    private final IntBinaryOperator step;

    /** Where each page starts in {@link #known}, whose first page stands for all that are blank. */
    private final NativeInts pages;

    /** The complement of each number, so that 0 is "not yet known". */
    private final NativeInts known;

    private final NativeInts stack;

    /** {@code step} is given the parent's number, which is 0 for the root, and the object. */
    AlongPaths(Graph graph, Columns scratch, IntUnaryOperator parent, IntBinaryOperator step) {
        this.parent = parent;
        this.step = step;
        pages = scratch.zeros(graph.size() / PAGE + 1L);
        known = scratch.zeros(PAGE);
        stack = scratch.empty();
        remember(Graph.ROOT, 0);
    }

    int of(int object) {
        int depth = 0;
        int at = object;
        for (; known.get(slot(at)) == 0; at = parent.applyAsInt(at)) {
            stack.growTo(depth + 1);
            stack.set(depth++, at);
        }
        int number = ~known.get(slot(at));
        while (depth > 0) {
            at = stack.get(--depth);
            number = step.applyAsInt(number, at);
            remember(at, number);
        }
        return number;
    }

    private int slot(int object) {
        return pages.get(object / PAGE) + object % PAGE;
    }

    private void remember(int object, int number) {
        if (pages.get(object / PAGE) == 0) {
            pages.set(object / PAGE, known.size());
            known.growTo(known.size() + PAGE);
        }
        known.set(slot(object), ~number);
    }
}
