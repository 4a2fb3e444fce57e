package dev.heapglass.walk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heapglass.base.Budgets;
import dev.heapglass.base.Progress;
import dev.heapglass.handles.ZgcCycles;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetriesTest {
    @Test
    void addressesThenIdentityThenAddressesThatMayForget() {
        assertThat(attemptsWhenAllFail(true))
                .containsExactly("exact", "exact", "exact", "identity", "forgetful", "forgetful");
    }

    @Test
    void thePortableRouteGivesUpAtOnceForWantOfMemory() {
        assertThat(attemptsWhenAllFail(false)).containsExactly("identity");
    }

    /** Address marks fail for a collection, and identity marks for want of memory. */
    private static List<String> attemptsWhenAllFail(boolean hasAddresses) {
        HeapRoom room = new HeapRoom(Budgets.ample(), new ZgcCycles(null, true, new Progress()), false, new Progress());
        Retries retries = new Retries(hasAddresses);
        List<String> attempts = new ArrayList<>();
        do {
            retries.start();
            attempts.add(
                    !retries.usesAddresses() ? "identity" : retries.policy(room).mayForget() ? "forgetful" : "exact");
        } while (retries.goOn(!retries.usesAddresses()));
        return attempts;
    }
}
