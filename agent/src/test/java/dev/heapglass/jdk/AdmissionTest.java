package dev.heapglass.jdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heapglass.base.Shortage;
import dev.heapglass.jdk.Admission.Cost;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private static final long MB = 1 << 20;

    private long metaspace = 10 * MB;

    private final Admission admission = new Admission(new Admission.Room() {
        @Override
        public long metaspaceBytes() {
            return metaspace;
        }

        @Override
        public long classSpaceBytes() {
            return Long.MAX_VALUE;
        }

        @Override
        public boolean fullCollectionsKeepComing() {
            return false;
        }

        @Override
        public boolean hasHeapFor(long bytes) {
            return true;
        }
    });

    @Test
    void aSeriesOfRequestsTakesHalfOfTheRoomInAll() {
        for (int i = 0; i < 4; i++) {
            run("analysis " + i, MB);
        }
        assertThatThrownBy(() -> run("another", MB)).isSameAs(Shortage.METASPACE.refusal());
        run("analysis 0", 0);
        metaspace += 2 * MB;
        run("another", MB);
    }

    @Test
    void workThatRunsAtOnceClaimsTogetherUnlessItIsTheSame() {
        try (Admission.Claim first = admission.claim("connection", Cost.CONNECTION);
                Admission.Claim second = admission.claim("connection", Cost.CONNECTION)) {
            assertThat(second).isSameAs(first);
            assertThatThrownBy(() -> run("analysis", 0)).isSameAs(Shortage.METASPACE.refusal());
        }
        run("analysis", 0);
    }

    @Test
    void whatTheHostTakesIsNotChargedToUs() {
        run("analysis", MB);
        metaspace = 3 * MB;
        run("another", MB);
    }

    private void run(String work, long takesBytes) {
        try (Admission.Claim claim = admission.claim(work, Cost.ANALYSIS)) {
            metaspace -= takesBytes;
            claim.loaded();
        }
    }
}
