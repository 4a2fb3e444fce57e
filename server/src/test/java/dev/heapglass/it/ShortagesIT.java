package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heapglass.jdk.Admission.Cost;
import fixture.serve.Scarce;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A host that is short of one kind of memory gets an answer or a refusal that names it, and comes to no harm. */
class ShortagesIT {
    private static final String EXIT_ON_ERROR = "-XX:+ExitOnOutOfMemoryError";
    private static final List<String> TARGETS =
            List.of("/progress", "/histogram", "/suspects?format=json", "/metrics", "/layout?class=java.lang.String");

    /** The threshold spares the host the collections that growing Metaspace would start. */
    private static Fork withLittleMetaspace() {
        return Fork.main(Scarce.class).flags(EXIT_ON_ERROR, "-XX:MaxMetaspaceSize=40m", "-XX:MetaspaceSize=40m");
    }

    /** Eden is large enough for all that the requests allocate, so any collection is one that a full pool asked for. */
    @Test
    @Tag("jdks")
    void atTheLimitOfDirectMemoryTheHolderIsNamedWithoutACollection() {
        try (Host host = ready(Fork.main(Scarce.class)
                .flags(EXIT_ON_ERROR, "-XX:MaxDirectMemorySize=16m", "-XX:+UseSerialGC", "-Xms256m", "-Xmn200m"))) {
            assertThat(host.ask("directBytes")).isEqualTo("0");
            host.ask("direct 16384");
            assertThat(host.text("/buffers")).contains("Scarce.HOARD", "16.0 MB");
            assertThat(host.text("/page/lib/d3.min.js")).hasSizeGreaterThan(100_000);
            host.client().post("/histogram/compare", host.text("/histogram")).ok();
            assertThat(host.ask("collections")).isEqualTo("0");
        }
    }

    @Test
    void theAgentAttachesAtTheLimitOfDirectMemory() {
        try (Host host =
                ready(Fork.main(Scarce.class).withoutAgent().flags(EXIT_ON_ERROR, "-XX:MaxDirectMemorySize=16m"))) {
            host.ask("direct 16384");
            assertThat(host.attach("").text("/buffers")).contains("Scarce.HOARD");
        }
    }

    @Test
    @Tag("jdks")
    void withLittleMetaspaceTheHostKeepsHalfAndARefusalLoadsNothing(@TempDir Path directory) throws IOException {
        Path loads = directory.resolve("loads");
        try (Host host = ready(withLittleMetaspace().flags("-Xlog:class+load:file=" + loads))) {
            host.ask("metaspace 1024");
            List<String> loaded = Files.readAllLines(loads);
            assertRefused(host.client().get("/histogram"), "Metaspace");
            Client.Response json = host.client().acceptingJson().get("/histogram");
            assertThat(json.header("Content-Type")).isEqualTo("application/problem+json");
            assertThat(json.json().get("detail").asText()).contains("Metaspace");
            assertThat(Files.readAllLines(loads).stream().skip(loaded.size())).isEmpty();

            for (int megabytes : new int[] {7, 10, 16, 1}) {
                host.ask("metaspace " + megabytes * 1024);
                assertKeepsHalf(host, "metaspaceLeft", "Metaspace");
            }
            host.ask("free");
            TARGETS.forEach(host::text);
            host.ask("metaspace 2048");
            assertThat(host.text("/histogram"))
                    .as("loaded code needs next to no room")
                    .contains("Scarce$OneClass");
        }
    }

    @Test
    void theCompressedClassSpaceIsNamedToo() {
        try (Host host = ready(Fork.main(Scarce.class).flags(EXIT_ON_ERROR, "-XX:CompressedClassSpaceSize=16m"))) {
            host.ask("classSpace 512");
            assertRefused(host.client().get("/progress"), "CompressedClassSpaceSize");
            host.ask("classSpace 2048");
            assertKeepsHalf(host, "classSpaceLeft", "CompressedClassSpaceSize");
            host.ask("free");
            TARGETS.forEach(host::text);
        }
    }

    @Test
    @Tag("jdks")
    void noFirstUseTakesMoreMetaspaceThanItClaims() {
        try (Host host = ready(withLittleMetaspace())) {
            assertTakesAtMost(host, "/progress", Cost.CONNECTION);
            assertTakesAtMost(host, "/suspects?format=json", Cost.ANALYSIS, Cost.JOB);
            for (String target : List.of("/", "/metrics", "/history")) {
                assertTakesAtMost(host, target, Cost.QUICK_REPLY);
            }
            for (String target :
                    List.of("/flame?format=pprof", "/layout?class=java.lang.String", "/waste", "/loaders")) {
                assertTakesAtMost(host, target, Cost.ANALYSIS);
            }
        }
    }

    @Test
    void aTimedWalkWaitsForMetaspaceAndOutlivesInterrupts() {
        try (Host host = ready(withLittleMetaspace().withoutAgent())) {
            host.ask("watchSleeps");
            host.ask("metaspace 6000");
            long left = number(host, "metaspaceLeft");
            host.attach("watch=1s");
            Jdk.await("a timed walk has been due", () -> number(host, "watchSleeps") >= 3);
            assertThat(number(host, "metaspaceLeft")).isGreaterThanOrEqualTo(left / 2);

            host.ask("free");
            host.text("/progress");
            host.ask("interrupt");
            int samples = host.json("/history").get("samples").size();
            Jdk.await(
                    "the watch goes on",
                    () -> host.json("/history").get("samples").size() > samples);
            assertThat(host.stderr())
                    .filteredOn(line -> line.startsWith("heapglass"))
                    .hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseSerialGC -XX:SurvivorRatio=200"})
    void aFullHeapIsRefusedWithoutACollectionUntilItsRoomReturns(String collector) {
        try (Host host = ready(Fork.main(Scarce.class)
                .flags(EXIT_ON_ERROR, "-Xms256m", "-Xmx256m")
                .flags(Collectors.split(collector)))) {
            for (String when : List.of("before the first request", "after it")) {
                host.ask("heap 3900");
                assertAllRefusedWithoutACollection(host, when);
                host.ask("free");
                TARGETS.forEach(host::text);
            }
        }
    }

    @Test
    @Tag("jdks")
    void aHostThatHasMetAnOutOfMemoryErrorIsLeftAlone() {
        try (Host host = ready(Fork.main(Scarce.class).flags("-XX:+UseG1GC", "-Xms64m", "-Xmx64m"))) {
            host.ask("overflow");
            assertAllRefusedWithoutACollection(host, "after the error");
            host.ask("free");
            host.text("/progress");
        }
    }

    /** The old generation is full, so that eden's garbage is all the room that there is. */
    @Test
    void aHeapThatIsFullOfYoungGarbageIsNotRefused() {
        try (Host host = ready(Fork.main(Scarce.class)
                .flags(EXIT_ON_ERROR, "-XX:+UseSerialGC", "-Xms96m", "-Xmx96m", "-XX:SurvivorRatio=30"))) {
            host.ask("heap 28000");
            host.ask("garbage 2500");
            host.text("/progress");
        }
    }

    private static void assertAllRefusedWithoutACollection(Host host, String when) {
        long collections = number(host, "collections");
        for (String target : List.of("/progress", "/histogram", "/suspects", "/")) {
            assertRefused(host.client().get(target), "heap is too full");
        }
        assertThat(number(host, "collections")).as(when).isEqualTo(collections);
    }

    private static void assertKeepsHalf(Host host, String question, String resource) {
        long left = number(host, question);
        for (String target : TARGETS) {
            Client.Response response = host.client().get(target);
            if (response.status() != 200) {
                assertRefused(response, resource);
            }
        }
        assertThat(number(host, question)).isGreaterThanOrEqualTo(left / 2);
    }

    private static void assertTakesAtMost(Host host, String target, Cost... costs) {
        long left = number(host, "metaspaceLeft");
        host.text(target);
        assertThat(1024 * (left - number(host, "metaspaceLeft")))
                .as(target)
                .isLessThanOrEqualTo(
                        Stream.of(costs).mapToLong(cost -> cost.metaspaceBytes).sum());
    }

    private static void assertRefused(Client.Response response, String resource) {
        assertThat(response.status()).as(response.text()).isEqualTo(503);
        assertThat(response.text()).contains(resource).hasLineCount(1);
    }

    private static long number(Host host, String question) {
        return Long.parseLong(host.ask(question));
    }

    private static Host ready(Fork fork) {
        Host host = fork.start();
        host.await("ready");
        return host;
    }
}
