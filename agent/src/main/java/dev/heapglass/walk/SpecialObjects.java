package dev.heapglass.walk;

import dev.heapglass.hotspot.Shape;
import dev.heapglass.jdk.JdkMap;
import dev.heapglass.jdk.VariableSizes;
import dev.heapglass.refs.ReferenceProcessing.Discoverer;
import java.lang.ref.Reference;
import java.util.Objects;

/** Scans, for one thread, the objects that hold more than their fields show or whose size their class does not give. */
final class SpecialObjects {
    /** In place of a size: the object is not to be counted. */
    static final long LEFT_OUT = -1;

    private final Attempt attempt;
    private final Tracer tracer;
    private final Discoverer discoverer;

    SpecialObjects(Attempt attempt, Tracer tracer) {
        this.attempt = attempt;
        this.tracer = tracer;
        this.discoverer = attempt.newDiscoverer();
    }

    /** Follows all that {@code object} holds, and returns its size or {@link #LEFT_OUT}. */
    long scan(Object object, int id, ClassPlan plan) {
        if (isLeftOut(object, plan)) {
            return LEFT_OUT;
        }
        if (plan.kind() == ClassPlan.Kind.MAP) {
            JdkMap fields = Objects.requireNonNull(plan.table());
            if (fields.isLarge(object)) {
                attempt.maps.reached(object, fields);
            }
        }
        tracer.followFields(object, id, plan.referenceOffsets());
        switch (plan.kind()) {
            case MIRROR -> {
                return scanMirror((Class<?>) object, id);
            }
            case STACK_CHUNK -> {
                // What a chunk's frames hold is followed from its thread.
                return VariableSizes.stackChunkBytes(plan.bytes(), object);
            }
            case LOADER -> followOwnedClasses(object, id);
            case REFERENCE -> tracer.follow(id, Link.REFERENT.label(), discoverer.discover((Reference<?>) object));
            case THREAD -> attempt.reachedThread(object, id);
            case QUEUE -> attempt.queues.reachedQueue(object, id);
            case QUEUE_NODE -> attempt.queues.reachedNode(object);
            default -> {}
        }
        return plan.bytes();
    }

    private boolean isLeftOut(Object object, ClassPlan plan) {
        return switch (plan.kind()) {
            case LEFT_OUT -> true;
            case MIRROR -> attempt.plans.hides((Class<?>) object);
            case LOADER -> attempt.plans.hides((ClassLoader) object);
            default -> false;
        };
    }

    private long scanMirror(Class<?> type, int id) {
        Shape statics = attempt.shapes.staticsOf(type);
        tracer.followFields(type, id, statics.referenceOffsets());
        tracer.follow(id, Link.CONSTANTS.label(), attempt.shapes.constantsOf(type));
        if (type.isHidden()) {
            followOwnedClasses(type, id);
        }
        return statics.instanceBytes();
    }

    private void followOwnedClasses(Object owner, int id) {
        for (Class<?> type : attempt.classes.ownedBy(owner)) {
            tracer.follow(id, Link.DEFINED_CLASS.label(), type);
        }
    }
}
