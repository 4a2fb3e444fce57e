package dev.heapglass.walk;

import dev.heapglass.base.HeapChanged;
import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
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

    /** So long a chain is likely to be a queue's history, which a GC or the scheduler has let pile up behind our handle. */
    private static final int LONGEST_COUNTED = 1 << 14;

    @SuppressWarnings("StaticAssignmentOfThrowable") // It has no stack trace and never changes.
    private static final HeapChanged OUTGROWN = new HeapChanged("a linked list grew as fast as it was followed");

    private final boolean startAgain;
    private final Consumer<String> doubts;
    private final HandleStore store;
    /** Admitted since the last round began. */
    private int admitted;
    /** For how many rounds in a row some were. */
    private int depth;

    /** The last node of the chain that is being followed, when we looked. */
    private @Nullable Handle<Object> end;

    /** @param startAgain whether a long chain ends the attempt, or else is followed to its end with only its start counted */
    NewObjects(boolean startAgain, Consumer<String> doubts, HandleStore store) {
        this.startAgain = startAgain;
        this.store = store;
        this.doubts = doubts;
    }

    /** How many new objects top the stack. */
    int pending() {
        return admitted;
    }

    /** Whether the new objects that top the stack are to be scanned but not counted. */
    boolean arePastCounting() {
        return admitted > 0 && depth >= LONGEST_COUNTED;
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
    static boolean mayBeNode(EdgeBatch edges, int index, ClassPlan plan) {
        int links = 0;
        boolean open = false;
        for (int offset : plan.referenceOffsets()) {
            Object field = Raw.reference(edges.target(index), offset);
            open |= field == null;
            links += field != null && field.getClass() == plan.type().value() ? 1 : 0;
        }
        return (plan.kind() == ClassPlan.Kind.PLAIN || plan.kind() == ClassPlan.Kind.QUEUE_NODE)
                && (links == 1 || (links == 0 && open));
    }

    /** Whether to scan it. */
    boolean admit(EdgeBatch edges, int index, ClassPlan plan, boolean mayBeNode) {
        if (mayBeNode && depth >= DEPTH_TO_MEASURE) {
            if (depth >= LONGEST_COUNTED && startAgain) {
                throw OUTGROWN;
            } else if (depth >= LONGEST_CHAIN) {
                doubts.accept("The host made instances of " + plan.walked().name()
                        + " as fast as they were counted, so their number is uncertain.");
                return false;
            } else if (end == null && next(edges.target(index), plan) != null) {
                end = store.weakly(() -> endOf(edges.target(index), plan));
            } else if (end != null && follows(end.valueIfAlive(), edges.target(index), plan)) {
                end = null;
                return false;
            }
        }
        admitted++;
        return true;
    }

    @SuppressWarnings("ReferenceEquality") // A host's equals must not run.
    private static boolean follows(@Nullable Object last, Object node, ClassPlan plan) {
        return last != null && last.getClass() == node.getClass() && next(last, plan) == node;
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
            if (field != null
                    && field != node
                    && field.getClass() == plan.type().value()) {
                return field;
            }
        }
        return null;
    }
}
