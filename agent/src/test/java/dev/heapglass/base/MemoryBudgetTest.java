package dev.heapglass.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final long MB = 1 << 20;

    private long spareOnHeap = 100 * MB;
    private long spareOffHeap = 100 * MB;

    private MemoryBudget budget(OptionalLong maxMemory) {
        return new MemoryBudget(maxMemory, () -> spareOnHeap, () -> spareOffHeap);
    }

    @Test
    void whatAnEarlierJobStillHoldsCountsAgainstMaxMemory() {
        MemoryBudget budget = budget(OptionalLong.of(10 * MB));
        budget.takeNative(8 * MB);
        assertThatThrownBy(() -> budget.forNextJob().takeHeap(3 * MB))
                .hasMessage("this needs at least 11.0 MB, and maxMemory is 10.0 MB; raise maxMemory");
    }

    @Test
    void jobAfterJobNeverTakesMoreThanHalfOfTheRoom() {
        MemoryBudget budget = budget(OptionalLong.empty());
        budget.takeNative(40 * MB);
        spareOffHeap -= 40 * MB;
        assertThat(budget.forNextJob().nativeBytesLeft()).isEqualTo(10 * MB);
    }

    @Test
    void aFullHeapGrantsNothing() {
        spareOnHeap = -MB;
        assertThatThrownBy(() -> budget(OptionalLong.empty()).takeHeap(1024))
                .hasMessage("this needs at least 1.0 KB in the heap, and the host can spare 0 B there");
    }
}
