package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.stacks.Crowds;
import fixture.stacks.Held;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What reading frames costs a host with thousands of threads, in bytes, and what it still sees. */
class ManyThreadsIT {
    private static final String HELD = "/histogram?class=" + Held.class.getName();

    private static Host crowds(String... flags) {
        Host host = Fork.main(Crowds.class)
                .flags("-XX:+ExitOnOutOfMemoryError")
                .flags(flags)
                .start();
        host.await("ready");
        return host;
    }

    /** Without main's. */
    private static long held(JsonNode walk) {
        return walk.at("/classes/0/instances").asLong() - Held.PER_THREAD;
    }

    private static long current(JsonNode walk) {
        return StreamSupport.stream(walk.at("/coverage/threads").spliterator(), false)
                .filter(thread -> thread.get("name").asText().startsWith("crowd-"))
                .filter(thread -> thread.get("frames").asText().equals("current"))
                .count();
    }

    private static long publishedBytes(Host host) {
        Rows rows = host.jmapLive();
        return Stream.of("stacks.Publication", "stacks.ThreadSlot")
                .flatMap(name -> rows.containing(name).values().stream())
                .mapToLong(Rows.Count::bytes)
                .sum();
    }

    @Test
    void parkedThreadsKeepLittleAndAWalkSeesThemAll() {
        try (Host host = crowds("-Xmx512m", "-XX:+UseG1GC")) {
            host.ask("asleep 300 20");
            host.ask("parked 2000 150");
            assertThat(publishedBytes(host)).isLessThan(1_300_000);
            JsonNode walk = host.json(HELD);
            assertThat(current(walk)).isEqualTo(2300);
            assertThat(held(walk)).isEqualTo(2300);
            assertThat(publishedBytes(host)).as("after the walk").isLessThan(1_300_000);
        }
    }

    @Test
    void aThreadThatTheBudgetLeftOutIsNotCalledCurrentAndMainIsStillSeen() {
        try (Host host = crowds("-Xmx64m", "-XX:+UseG1GC")) {
            host.ask("asleep 500 150");
            host.ask("parked 1500 150");
            host.ask("live");
            JsonNode walk = host.json(HELD);
            assertThat(current(walk)).isBetween(100L, 1999L).isEqualTo(held(walk));
            assertThat(publishedBytes(host)).isLessThan(1_300_000);
        }
    }

    @Test
    void aThreadForEachRequestSoonStopsPublishing() {
        try (Host host = crowds("-Xmx128m")) {
            assertThat(Long.parseLong(host.ask("requests 2 150"))).isGreaterThan(100_000);
            host.ask("requests 1000 150");
            // The fixture's own objects take 2.5 KB, and one publication 40.
            assertThat(Long.parseLong(host.ask("requests 1000 150"))).isLessThan(8000);
        }
    }

    @Test
    @Tag("jdks")
    void aWalkAllocatesLittleForEachVirtualThread() {
        assumeTrue(Jdk.VERSION >= 21);
        try (Host host = crowds("-Xmx400m", "-XX:+UseG1GC")) {
            host.json(HELD);
            host.ask("virtual 100000 0");
            host.ask("live");
            long before = Long.parseLong(host.ask("allocated"));
            JsonNode walk = host.json(HELD);
            assertThat(Long.parseLong(host.ask("allocated")) - before).isBetween(1L, 200L * 100_000);
            assertThat(walk.at("/coverage/virtualThreadsRead").asLong()).isEqualTo(100_000);
            assertThat(held(walk)).isEqualTo(200_000);
        }
    }

    @ParameterizedTest
    @Tag("jdks")
    @ValueSource(
            strings = {
                "-XX:+UseSerialGC -XX:-UseCompressedOops",
                "-XX:+UseParallelGC -XX:ObjectAlignmentInBytes=32",
                "-XX:+UseG1GC -XX:+IgnoreUnrecognizedVMOptions -XX:+UseCompactObjectHeaders"
            })
    void virtualThreadsAreReadExactlyInEveryLayoutAndAfterTheyHaveRunOn(String flags) {
        assumeTrue(Jdk.VERSION >= 21);
        try (Host host = crowds(Collectors.split("-Xmx512m " + flags))) {
            host.ask("virtual 2000 30");
            assertThat(held(host.json(HELD))).as("before a collection").isEqualTo(4000);
            host.ask("live");
            host.ask("wake");
            assertThat(held(host.json(HELD))).as("with old and new chunks").isEqualTo(4000);
            host.ask("live");
            long before = Long.parseLong(host.ask("allocated"));
            assertThat(held(host.json(HELD))).as("from bitmaps").isEqualTo(4000);
            assertThat(Long.parseLong(host.ask("allocated")) - before).isLessThan(2000L * 2000);
        }
    }

    @Test
    @Tag("jdks")
    void withoutBitmapsAWalkReadsWhatTheHostCanAffordAndListsTheRest() {
        assumeTrue(Jdk.VERSION >= 21 && Jdk.supports("-XX:+UseZGC"));
        try (Host host = crowds("-Xmx200m", "-XX:+UseZGC")) {
            host.ask("virtual 20000 5");
            host.ask("live");
            JsonNode walk = host.json(HELD);
            long read = walk.at("/coverage/virtualThreadsRead").asLong();
            assertThat(read).isBetween(100L, 18_000L);
            assertThat(held(walk)).isEqualTo(2 * read);
            assertThat(walk.at("/coverage/virtualThreadsUnlisted").asLong()).isEqualTo(20_000 - 1000 - read);
        }
    }
}
