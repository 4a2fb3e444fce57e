package dev.heapglass.walk;

import dev.heapglass.jdk.Raw;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How one thread treats objects that were allocated during the walk. Such an object may be a node of a queue that the host
 * drains without unlinking. Whoever holds that node holds all that follow it, and whoever follows it counts the queue's
 * history. So new objects are scanned in the very next round, get no handle if they may be nodes, and a chain of them is
 * followed only as far as its end was when we noticed it.
 */
final class NewObjects {
    /** At this depth we run ahead to find a chain's end. That does nothing else, so it is faster than any producer. */
    private static final int DEPTH_TO_MEASURE = 16;

    private static final int LONGEST_CHAIN = 1 << 20;

    private final Consumer<String> doubts;
    /** Admitted since the last round began. */
    private int admitted;
    /** For how many rounds in a row some were. */
    private int depth;

    /** The last node of the chain that is being followed, when we looked. */
    private @Nullable Object end;

    NewObjects(Consumer<String> doubts) {
        this.doubts = doubts;
    }

    /** How many new objects top the stack. */
    int pending() {
        return admitted;
    }

    /** Before each batch of edges is pushed. */
    void nextBatch() {
        depth = admitted == 0 ? 0 : depth + 1;
        admitted = 0;
        if (depth == 0) {
            end = null;
        }
    }

    /** Whether an object has one link to its own class, or has none and a null field that could become one. */
    static boolean mayBeNode(Object object, ClassPlan plan) {
        int links = 0;
        boolean open = false;
        for (int offset : plan.referenceOffsets()) {
            Object field = Raw.reference(object, offset);
            open |= field == null;
            links += field != null && field.getClass() == plan.type() ? 1 : 0;
        }
        return (plan.kind() == ClassPlan.Kind.PLAIN || plan.kind() == ClassPlan.Kind.QUEUE_NODE)
                && (links == 1 || (links == 0 && open));
    }

    /** Whether to count and scan it. */
    @SuppressWarnings("ReferenceEquality") // A host's equals must not run.
    boolean admit(Object object, ClassPlan plan, boolean mayBeNode) {
        if (mayBeNode && depth >= DEPTH_TO_MEASURE) {
            if (depth >= LONGEST_CHAIN) {
                doubts.accept("The host made instances of " + plan.walked().name()
                        + " as fast as they were counted, so their number is uncertain.");
                return false;
            } else if (end == null && next(object, plan) != null) {
                end = endOf(object, plan);
            } else if (end != null && end.getClass() == plan.type() && next(end, plan) == object) {
                end = null;
                return false;
            }
        }
        admitted++;
        return true;
    }

    /** A chain with no end in sight, such as a ring, gets one that leads nowhere. */
    private static Object endOf(Object node, ClassPlan plan) {
        Object last = node;
        for (int links = 0; links < LONGEST_CHAIN; links++) {
            Object next = next(last, plan);
            if (next == null) {
                return last;
            }
            last = next;
        }
        return new Object();
    }

    @SuppressWarnings("ReferenceEquality") // A host's equals must not run.
    private static @Nullable Object next(Object node, ClassPlan plan) {
        for (int offset : plan.referenceOffsets()) {
            Object field = Raw.reference(node, offset);
            if (field != null && field != node && field.getClass() == plan.type()) {
                return field;
            }
        }
        return null;
    }
}
