package dev.heapglass.walk;

import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
import dev.heapglass.jdk.Raw;
import dev.heapglass.jdk.VariableSizes;
import dev.heapglass.jdk.VmFlags;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's totals by class, behind a cache that is indexed by the class word of an object's header. */
final class ClassCounters {
    private static final int CACHE_BITS = 12;

    private Counter[] all = new Counter[0];
    private int size;
    private final Handle<IdentityHashMap<Class<?>, Counter>> byClass;
    private final @Nullable Counter[] cache = new Counter[1 << CACHE_BITS];

    /** Repeats the hot fields of the plan, to save a load. */
    static final class Counter {
        final int index;
        final ClassPlan plan;
        final Handle<Class<?>> type;

        /** The class if it can never be unloaded, which saves a load; otherwise null. */
        final @Nullable Class<?> permanentType;

        final int fixedBytes;
        final int elementBytes;
        final int[] referenceOffsets;
        final boolean isSpecial;

        /** 1 if an instance needs scanning, else 0. */
        final int isHolder;

        /** Where the length is; in an object that is no array, any int, which {@link #elementBytes} of 0 cancels. */
        final int lengthOffset;

        long instances;
        long bytes;

        Counter(int index, ClassPlan plan) {
            this.index = index;
            this.plan = plan;
            type = plan.type();
            permanentType = plan.walked().isPermanent() && !type.value().isHidden() ? type.value() : null;
            fixedBytes = plan.bytes();
            elementBytes = plan.elementBytes();
            referenceOffsets = plan.referenceOffsets();
            isSpecial = plan.kind() != ClassPlan.Kind.PLAIN && plan.kind() != ClassPlan.Kind.OBJECT_ARRAY;
            isHolder = plan.kind() != ClassPlan.Kind.PLAIN || referenceOffsets.length > 0 ? 1 : 0;
            lengthOffset = elementBytes == 0 ? 4 : VariableSizes.LENGTH_OFFSET;
        }

        /** An instance's size, but for the variable part of a mirror or stack chunk. */
        long usualBytes(Object instance) {
            return VmFlags.aligned(fixedBytes + (long) elementBytes * Raw.getInt(instance, lengthOffset));
        }

        /** An offset in an object of this size that is at most one cache line past the header. Has no branch. */
        static int lastByteToLoad(long bytes) {
            long beyond = bytes - 72;
            return (int) (71 + (beyond & (beyond >> 63)));
        }
    }

    ClassCounters(HandleStore store) {
        byClass = store.hold(IdentityHashMap::new);
    }

    /** The counter of a class, or null if this thread has not met it. A wrong hint only costs time. */
    @Nullable
    Counter of(Class<?> type, int classHint) {
        int slot = (classHint * 0x9E3779B9) >>> (Integer.SIZE - CACHE_BITS);
        Counter counter = cache[slot];
        if (counter == null || (counter.permanentType != type && counter.type.valueIfAlive() != type)) {
            counter = byClass.value().get(type);
            cache[slot] = counter;
        }
        return counter;
    }

    Counter add(ClassPlan plan) {
        Counter counter = new Counter(size, plan);
        byClass.value().put(plan.type().value(), counter);
        if (size == all.length) {
            all = Arrays.copyOf(all, Math.max(256, 2 * size));
        }
        all[size++] = counter;
        return counter;
    }

    Counter at(int index) {
        return all[index];
    }

    List<Counter> all() {
        return Arrays.asList(all).subList(0, size);
    }
}
