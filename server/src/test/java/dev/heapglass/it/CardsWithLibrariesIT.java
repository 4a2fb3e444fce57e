package dev.heapglass.it;

import static dev.heapglass.it.CardHosts.RECORDED;
import static dev.heapglass.it.CardHosts.call;
import static dev.heapglass.it.CardHosts.growth;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.cards.Hazards;
import fixture.cards.Linker;
import fixture.cards.SqlLoad;
import fixture.cards.recorded.Stores;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Recording real libraries, and beside other agents. */
class CardsWithLibrariesIT {
    /** Halves the CPU that a short run takes. */
    private static final String C1_ONLY = "-XX:TieredStopAtLevel=1";

    @Test
    @Tag("jdks")
    void h2SpringBootAndJavaUtilVerifyWhenManyThreadsLoadThem() {
        Fork fork = Fork.main(Linker.class)
                .classPath(Jdk.jars(
                        "h2-",
                        "spring-",
                        "tomcat-",
                        "jakarta.",
                        "jackson-",
                        "micrometer-",
                        "logback-",
                        "slf4j-",
                        "snakeyaml-"))
                .flags("-XX:+UseG1GC", "-Xmx256m", C1_ONLY, "-XX:+UnlockDiagnosticVMOptions")
                .flags("-XX:+BytecodeVerificationLocal")
                .options("cards=org;java.util");
        try (Host host = fork.start()) {
            System.out.println(host.await("linked "));
            JsonNode rewriting = host.json("/cards?log=0").get("rewriting");
            System.out.println(rewriting);
            assertThat(host.stdout()).noneMatch(line -> line.startsWith("FAILED"));
            assertThat(rewriting.get("skipped")).isEmpty();
            assertThat(rewriting.get("classes").asInt()).isGreaterThan(5000);
        }
    }

    @Test
    void h2GivesTheSameResultsWhileItIsRecordedAndRestored() {
        Fork fork = CardHosts.runner().classPath(Jdk.jars("h2-")).flags(C1_ONLY);
        try (Host recorded = fork.start();
                Host alone = fork.withoutAgent().start()) {
            call(recorded, SqlLoad.class, "run 100");
            var recording = recorded.client().getAsync("/cards?seconds=1&packages=org.h2;java.util&format=json");
            int transactions = 100;
            for (; !recording.isDone(); transactions += 100) {
                call(recorded, SqlLoad.class, "run 100");
            }
            call(alone, SqlLoad.class, "run " + transactions);
            assertThat(recording.join().ok().json().get("stores").asLong()).isGreaterThan(1000);
            assertThat(call(recorded, SqlLoad.class, "digest"))
                    .contains("rows, hash")
                    .isEqualTo(call(alone, SqlLoad.class, "digest"));
        }
    }

    @ParameterizedTest(name = "before us: {0}")
    @ValueSource(booleans = {true, false})
    void besideJacocoMockitoAndOpenTelemetryEachStoreCountsOnce(boolean before) {
        String[] agents = {
            "-javaagent:" + Jdk.jars("org.jacoco.agent-").get(0) + "=output=none,includes=fixture.*",
            "-javaagent:" + Jdk.jars("mockito-core-").get(0),
            "-javaagent:" + Jdk.jars("opentelemetry-javaagent-").get(0)
        };
        Fork fork = CardHosts.runner()
                .classPath(Jdk.jars("byte-buddy-", "objenesis-"))
                .flags(
                        C1_ONLY,
                        "-Dotel.traces.exporter=console",
                        "-Dotel.metrics.exporter=none",
                        "-Dotel.logs.exporter=none")
                .flags(
                        "-Dotel.instrumentation.common.default-enabled=false",
                        "-Dotel.instrumentation.methods.enabled=true")
                .flags("-Dotel.instrumentation.methods.include=" + Stores.class.getName() + "[thousand]")
                .options("cards=" + RECORDED);
        try (Host host = (before ? fork.flags(agents) : fork.flagsAfterAgent(agents)).start()) {
            assertThat(call(host, Hazards.class, "members")).isEqualTo(Hazards.members());
            Runnable thousand =
                    () -> assertThat(call(host, Stores.class, "thousand")).isEqualTo("1000");
            // JaCoCo fetches its probes, with three stores, on the first call after a transformation.
            thousand.run();
            assertThat(growth(host, "stores", thousand)).isEqualTo(1000);
            host.awaitError("Stores.thousand");

            assertThat(call(host, Hazards.class, "mock")).isEqualTo("true");
            thousand.run();
            assertThat(growth(host, "stores", thousand)).isEqualTo(1000);
            assertThat(host.json("/cards").at("/rewriting/skipped")).isEmpty();
        }
    }
}
