package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.stacks.Hidden;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("jdks")
class CoverageIT {
    private static final long MB = 1 << 20;

    private static Host start(String flags, String... commands) {
        Host host = Fork.main(Hidden.class)
                .flags("-Xmx1g")
                .flags(flags.split(" ", -1))
                .start();
        run(host, commands);
        return host;
    }

    private static void run(Host host, String... commands) {
        for (String command : commands) {
            host.ask(command);
        }
    }

    private static void assertWarnsOf300Megabytes(Host host, int toleranceMegabytes) {
        String first = host.text("/histogram").lines().findFirst().orElseThrow();
        Matcher amount = Pattern.compile("^WARNING: about (\\d+)\\.\\d MB").matcher(first);
        assertThat(amount.find()).as(host.text("/roots")).isTrue();
        assertThat(Integer.parseInt(amount.group(1)))
                .as(first)
                .isBetween(300 - toleranceMegabytes, 300 + toleranceMegabytes);
        assertThat(first).contains("\"hoarder\" (unseen)").doesNotContain("Finalizer");
    }

    private static JsonNode assertQuiet(Host host) {
        JsonNode walk = host.json("/histogram?top=1");
        assertThat(walk.at("/walk/warnings")).isEmpty();
        return walk.get("coverage");
    }

    @ParameterizedTest
    @CsvSource({
        "-XX:+UseG1GC, 1024",
        "-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent, 4",
        "-XX:+UseSerialGC, 4",
        "-XX:+UseParallelGC, 4",
        "-XX:+UseZGC, 4"
    })
    void dataThatAnUnseenThreadHoldsGetsAWarningAfterAGc(String flags, int arrayKilobytes) {
        assumeTrue(Jdk.supports(flags.split(" ", -1)));
        try (Host host = start(flags, "hide 300 " + arrayKilobytes, "gc")) {
            // ZGC counts pages of 32 MB whole.
            assertWarnsOf300Megabytes(host, flags.contains("ZGC") ? 60 : 30);
        }
    }

    @Test
    void theHalfEmptyPagesOfASmallZgcHeapGetNoWarning() {
        assumeTrue(Jdk.supports("-XX:+UseZGC"));
        try (Host host = start("-XX:+UseZGC", "hide 1 512", "gc", "keep 1 512", "gc")) {
            assertThat(assertQuiet(host).get("jvmSource").asText()).isEqualTo("gc-cycle");
        }
    }

    @Test
    void withNoFigureForLiveBytesTheGapIsGarbageOrUnseen() {
        try (Host host = start("-XX:+UseSerialGC -Xms1g -Xmn40m", "hide 300 4")) {
            JsonNode coverage = assertQuiet(host);
            assertThat(coverage.get("jvmSource").asText()).isEqualTo("young-gc");
            assertThat(coverage.get("unaccountedBytes").asLong()).isBetween(250 * MB, 320 * MB);
            assertThat(host.text("/roots"))
                    .containsPattern("a young GC \\d+ s ago left .* Up to [\\d.]+ MB is garbage or unseen");
        }
    }

    @Test
    void oldGarbageHumongousSlackAndDroppedDataGetNoWarningEvenWithAThreadUnseen() {
        try (Host host = start("-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent -Xmn16m", "hide 1 1", "gc")) {
            assertQuiet(host);

            run(host, "keep 200 4", "churn", "thin", "gc");
            JsonNode marked = assertQuiet(host);
            assertThat(marked.get("jvmSource").asText()).isEqualTo("marking-cycle");
            assertThat(marked.get("jvmBytes").asLong()).isBetween(18 * MB, 40 * MB);

            run(host, "keep 150 520", "gc");
            assertThat(assertQuiet(host).get("unaccountedBytes").asLong()).isLessThan(16 * MB);

            run(host, "drop");
            assertThat(assertQuiet(host).get("unaccountedBytes").asLong()).isGreaterThan(140 * MB);
        }
    }

    @Test
    void deadWoodAndDataDroppedSinceAFullGcGetNoWarning() {
        try (Host host = start(
                "-XX:+UseSerialGC -Xms1g -Xmn16m -XX:MarkSweepAlwaysCompactCount=99", "keep 200 4", "gc", "drop")) {
            Jdk.await(
                    "main to block",
                    () -> !host.json("/roots").at("/coverage/missing").asBoolean());
            assertThat(assertQuiet(host).get("unaccountedBytes").asLong()).isGreaterThan(190 * MB);

            run(host, "gc", "hide 1 1", "keep 60 4", "churn", "thin", "gc");
            assertThat(assertQuiet(host).get("unaccountedBytes").asLong()).isGreaterThan(20 * MB);
        }
    }
}
