package dev.heapglass.walk;

import dev.heapglass.vm.Raw;
import dev.heapglass.vm.VariableSizes;
import dev.heapglass.vm.VmFlags;
import java.util.IdentityHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thread's totals by class, behind a cache that is indexed by the class word of an object's header. */
final class Tallies {
    private static final int CACHE_BITS = 12;

    private final IdentityHashMap<Class<?>, Tally> byClass = new IdentityHashMap<>();
    private final @Nullable Tally[] cache = new Tally[1 << CACHE_BITS];

    /** Repeats the hot fields of the plan, to save a load. */
    static final class Tally {
        final ClassPlan plan;
        final Class<?> type;
        final int fixedBytes;
        final int elementBytes;
        final int[] referenceOffsets;
        final boolean isSpecial;
        /** 1 if an instance needs scanning, else 0. */
        final int isHolder;
        /** Where the length is; in an object that is no array, any int, which {@link #elementBytes} of 0 cancels. */
        private final int lengthOffset;

        long instances;
        long bytes;

        Tally(ClassPlan plan) {
            this.plan = plan;
            type = plan.type();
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

    /** The tally of an object's class, or null if this thread has not met it. A wrong hint only costs time. */
    @Nullable
    Tally of(Object object, int classHint) {
        int slot = (classHint * 0x9E3779B9) >>> (Integer.SIZE - CACHE_BITS);
        Tally tally = cache[slot];
        if (tally == null || tally.type != object.getClass()) {
            tally = byClass.get(object.getClass());
            cache[slot] = tally;
        }
        return tally;
    }

    Tally add(ClassPlan plan) {
        Tally tally = new Tally(plan);
        byClass.put(plan.type(), tally);
        return tally;
    }

    Stream<Tally> all() {
        return byClass.values().stream();
    }
}
