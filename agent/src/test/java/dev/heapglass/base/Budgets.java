package dev.heapglass.base;

import java.util.OptionalLong;

/** Budgets for tests that are not about budgets. */
public final class Budgets {
    private Budgets() {}

    public static MemoryBudget ample() {
        return new MemoryBudget(OptionalLong.empty(), () -> 1L << 32, () -> 1L << 34);
    }
}
