package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.walk.Restless;
import fixture.walk.Web;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Objects whose paths do not change are counted exactly once, whatever the collector does meanwhile. */
@Tag("jdks")
public class MovingHeapIT {
    private static final String KNOTS = "/histogram?class=" + Client.encode(Web.Knot.class.getName());

    /** A host that can redefine its classes. */
    public static Host restless(String flags, String options) {
        Host host = Fork.main(Restless.class)
                .flags(
                        "-Xmx400m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-javaagent:" + Jdk.jars("byte-buddy-agent").get(0))
                .flags(Collectors.split(flags))
                .options(options)
                .start();
        host.await("ready");
        return host;
    }

    /** Walks once, and returns the reply's account of the walk. */
    public static JsonNode assertExact(Host host, String knots) {
        JsonNode reply = host.json(KNOTS);
        assertThat(reply.at("/walk/complete").asBoolean()).as(reply::toString).isTrue();
        assertThat(reply.at("/classes/0/instances").asText())
                .as(reply::toString)
                .isEqualTo(knots);
        return reply.get("walk");
    }

    @ParameterizedTest
    @MethodSource("dev.heapglass.it.Collectors#pausing")
    void youngCollectionsMoveAndPromoteMarkedObjects(String collector) {
        try (Host host = restless(collector + " -Xms400m -Xmn24m -XX:SurvivorRatio=2", "threads=2")) {
            host.ask("allocate");
            int byAddress = 0;
            for (int round = 0; round < 8; round++) {
                JsonNode walk = assertExact(host, host.ask("web"));
                byAddress += walk.get("marks").asText().equals("address") ? 1 : 0;
            }
            assertThat(byAddress).isGreaterThanOrEqualTo(6);
            assertThat(Long.parseLong(host.ask("collections"))).isGreaterThan(8);
        }
    }

    @Test
    void mixedCollectionsMoveOldObjects(@TempDir Path directory) throws IOException {
        Path log = directory.resolve("gc.log");
        String flags = "-XX:+UseG1GC -Xms400m -Xmn8m -XX:+ExplicitGCInvokesConcurrent -XX:G1HeapWastePercent=0"
                + " -XX:MaxTenuringThreshold=1 -Xlog:gc:file=" + log;
        try (Host host = restless(flags, "threads=2")) {
            String knots = "";
            for (int web = 0; web < 8; web++) {
                knots = host.ask("ballasted-web");
            }
            host.ask("allocate");
            assertExact(host, knots);
            int restarts = 0;
            for (int part = 0; part < 6; part++) {
                host.ask("drop-ballast " + part);
                restarts += assertExact(host, knots).get("attempts").asInt() - 1;
            }
            assertThat(restarts).isPositive();
        }
        assertThat(Files.readString(log)).contains("(Mixed)");
    }

    @Test
    void fullCollectionsBackToBackWithNoRoomForHandlesEndInALabelledResult() {
        try (Host host = restless("-XX:+UseSerialGC", "maxMemory=4m")) {
            long knots = 0;
            for (int web = 0; web < 10; web++) {
                knots = Long.parseLong(host.ask("web"));
            }
            host.json(KNOTS);
            host.ask("collect 15");
            JsonNode reply = host.json(KNOTS);
            assertThat(reply.at("/walk/complete").asBoolean())
                    .as(reply::toString)
                    .isFalse();
            assertThat(reply.at("/walk/warnings/0").asText()).startsWith("The walk was cut short");
            assertThat(reply.at("/total/instances").asLong()).isLessThan(knots);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.heapglass.it.Collectors#all")
    void fullCollectionsRunBackToBack(String collector) {
        try (Host host = restless(collector, "threads=2")) {
            String knots = host.ask("web");
            host.ask("allocate");
            host.ask("collect 15");
            for (int round = 0; round < 2; round++) {
                assertExact(host, knots);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("dev.heapglass.it.Collectors#all")
    void theCollectorFindsItsHeapIntact(String collector) {
        String verify = collector.contains("Shenandoah")
                ? " -XX:+ShenandoahVerify"
                : collector.contains("ZGC") ? " -XX:+ZVerifyRoots -XX:+ZVerifyObjects" : "";
        try (Host host = restless(collector + " -XX:+UnlockDiagnosticVMOptions -XX:+VerifyBeforeGC" + verify, "")) {
            host.ask("classes");
            host.ask("collect 50");
            for (int round = 0; round < 8; round++) {
                assertThat(host.json("/histogram?top=1").at("/total/bytes").asLong())
                        .isPositive();
            }
            assertThat(host.ask("collections")).isNotEqualTo("0");
        }
    }
}
