package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.refs.Churn;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads and traces dying referents while the collector marks. {@code -Drounds=N} goes on for longer. */
@Tag("jdks")
class ReferenceStressIT {
    private static final int ROUNDS = Integer.getInteger("rounds", 6);
    private static final Pattern COMPILED =
            Pattern.compile("(?m)^\\d+ 4 0 dev\\.heapglass\\.(refs\\.|vm\\.ReferenceFields\\.referent)");

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent", "-XX:+UseZGC", "-XX:+UseShenandoahGC"})
    void askingDuringConcurrentMarkingDoesNoHarm(String flags) {
        assumeTrue(!flags.contains("Shenandoah") || Jdk.supports(flags));
        try (Host host = Fork.main(Churn.class)
                .flags("-Xmx256m", "-XX:SoftRefLRUPolicyMSPerMB=0")
                .flags(flags.split(" ", -1))
                .options("threads=2")
                .start()) {
            // Loads the server's classes while the GC is still quiet.
            host.json("/references");
            Jdk.await("C2 has compiled our reads", () -> {
                askWhileCollecting(host, 3);
                return COMPILED.matcher(host.jcmd("Compiler.codelist")).find();
            });
            askWhileCollecting(host, ROUNDS);
        }
    }

    /** At least so many questions, over at least so many cycles. */
    private static void askWhileCollecting(Host host, int rounds) {
        long lastCycle = Long.parseLong(host.ask("cycles")) + rounds;
        for (int round = 0; round < rounds || Long.parseLong(host.ask("cycles")) < lastCycle; round++) {
            JsonNode weak = host.json("/references").at("/kinds/1");
            assertThat(weak.valueStream().mapToLong(JsonNode::asLong).sum()).isGreaterThan(10_000);
        }
    }
}
