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

    /** Follows all that an object of the batch holds, and returns its size or {@link #LEFT_OUT}. */
    long scan(ObjectBatch batch, int index, ClassPlan plan) {
        if (isLeftOut(batch.object(index), plan)) {
            return LEFT_OUT;
        }
        JdkMap table = plan.table();
        if (table != null && table.isLarge(batch.object(index))) {
            attempt.maps.reached(batch, index, table);
        }
        tracer.followFields(index, plan.referenceOffsets());
        int id = batch.ids[index];
        switch (plan.kind()) {
            case MIRROR -> {
                return scanMirror(batch, index);
            }
            case STACK_CHUNK -> {
                // What a chunk's frames hold is followed from its thread.
                return VariableSizes.stackChunkBytes(plan.bytes(), batch.object(index));
            }
            case LOADER -> followOwnedClasses(batch.object(index), id);
            case REFERENCE ->
                tracer.follow(id, Link.REFERENT.label(), discoverer.discover((Reference<?>) batch.object(index)));
            case THREAD -> attempt.reachedThread(batch, index);
            case QUEUE -> {
                if (!Objects.requireNonNull(plan.queue()).isEmpty(batch.object(index))) {
                    attempt.queues.reached(batch, index);
                }
            }
            case QUEUE_NODE -> {
                if (Objects.requireNonNull(plan.queue()).isDequeued(batch.object(index))) {
                    attempt.queues.reachedDequeuedNode();
                }
            }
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

    private long scanMirror(ObjectBatch batch, int index) {
        Class<?> type = (Class<?>) batch.object(index);
        int id = batch.ids[index];
        Shape statics = attempt.shapes.staticsOf(type);
        tracer.followFields(index, statics.referenceOffsets());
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
