package dev.heapglass.walk;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thread's totals by class, in an open-addressed table: the one lookup that scanning an object needs. */
final class Tallies {
    private @Nullable Tally[] slots = new Tally[2048];
    private int size;

    /** Repeats the hot fields of the plan, to save a load. */
    static final class Tally {
        final ClassPlan plan;
        final Class<?> type;
        final ClassPlan.Kind kind;
        final int fixedBytes;
        final int[] referenceOffsets;
        long instances;
        long bytes;

        Tally(ClassPlan plan) {
            this.plan = plan;
            this.type = plan.type();
            this.kind = plan.kind();
            this.fixedBytes = plan.bytes();
            this.referenceOffsets = plan.referenceOffsets();
        }
    }

    @Nullable
    Tally get(Class<?> type) {
        return slots[slotOf(type)];
    }

    Tally add(ClassPlan plan) {
        if (++size * 3 > slots.length) {
            Stream<Tally> old = all();
            slots = new Tally[slots.length * 2];
            old.forEach(tally -> slots[slotOf(tally.type)] = tally);
        }
        Tally tally = new Tally(plan);
        slots[slotOf(tally.type)] = tally;
        return tally;
    }

    Stream<Tally> all() {
        return Arrays.stream(slots).filter(Objects::nonNull);
    }

    private int slotOf(Class<?> type) {
        @Nullable Tally[] table = slots;
        int slot = System.identityHashCode(type) & (table.length - 1);
        for (Tally tally = table[slot]; tally != null && tally.type != type; tally = table[slot]) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }
}
