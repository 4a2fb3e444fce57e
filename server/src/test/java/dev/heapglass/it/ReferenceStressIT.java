package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import fixture.refs.Churn;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads and traces dying referents while the collector marks. {@code -Drounds=N} goes on for longer. */
@Tag("jdks")
class ReferenceStressIT {
    /** A round reads 30,000 referents three times over, so C2 has compiled those reads after the first few. */
    private static final int ROUNDS = Integer.getInteger("rounds", 12);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent -XX:+VerifyDuringGC",
                "-XX:+UseZGC",
                "-XX:+UseShenandoahGC"
            })
    void askingDuringConcurrentMarkingDoesNoHarm(String flags) {
        assumeTrue(!flags.contains("Shenandoah") || Jdk.supports(flags));
        try (Host host = Fork.main(Churn.class)
                .flags("-Xmx256m", "-XX:+UnlockDiagnosticVMOptions", "-XX:SoftRefLRUPolicyMSPerMB=0")
                .flags(flags.split(" ", -1))
                .options("threads=2")
                .start()) {
            long firstCycle = Long.parseLong(host.ask("cycles"));
            long references = 0;
            for (int round = 0; round < ROUNDS || Long.parseLong(host.ask("cycles")) < firstCycle + ROUNDS; round++) {
                references = host.json("/references")
                        .at("/kinds/1")
                        .valueStream()
                        .mapToLong(count -> count.asLong())
                        .sum();
            }
            assertThat(references).isGreaterThan(15_000);
        }
    }
}
