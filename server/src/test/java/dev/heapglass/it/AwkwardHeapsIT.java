package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.walk.Extremes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The heaps on which walkers overflow, hang, lose objects or kill their host. */
class AwkwardHeapsIT {
    private static Host extremes(String flags, String options) {
        Host host = Fork.main(Extremes.class)
                .flags("-XX:+ExitOnOutOfMemoryError")
                .flags(Collectors.split(flags))
                .options(options)
                .start();
        host.await("ready");
        return host;
    }

    private static JsonNode walk(Host host, Class<?> counted) {
        return host.json("/histogram?class=" + Client.encode(counted.getName()));
    }

    private static long instances(JsonNode reply) {
        return reply.at("/classes/0/instances").asLong();
    }

    private static boolean complete(JsonNode reply) {
        return reply.at("/walk/complete").asBoolean();
    }

    @Test
    void aRingOfFiveMillionAndAnArrayOfAHundredMillionAreExact() {
        try (Host host = extremes("-Xmx700m -XX:+UseG1GC", "threads=2")) {
            host.ask("ring 5000000");
            assertThat(instances(walk(host, Extremes.Link.class))).isEqualTo(5_000_000);
            host.ask("array 100000000");
            assertThat(instances(walk(host, Extremes.Item.class))).isEqualTo(1000);
        }
    }

    @Tag("jdks")
    @ParameterizedTest
    @MethodSource("dev.heapglass.it.Collectors#pausing")
    void aHeapNineTenthsFullIsCountedExactlyInLittleMemory(String collector) {
        // From JDK 26, Parallel would grow its survivor spaces until the fixture itself no longer fits.
        try (Host host = extremes("-Xms192m -Xmx192m -XX:-UseAdaptiveSizePolicy " + collector, "threads=2")) {
            long links = Long.parseLong(host.ask("fill 90"));
            JsonNode reply = walk(host, Extremes.Link.class);
            assertThat(complete(reply)).as(reply::toString).isTrue();
            assertThat(instances(reply)).isEqualTo(links);
            // The first walk also loads our classes.
            assertThat(walk(host, Extremes.Link.class).at("/walk/heapBytes").asLong())
                    .isLessThan(links / 2);
            assertThat(reply.at("/walk/nativeBytes").asLong()).isLessThan(links * 2);
        }
    }

    @Test
    void aWalkThatDoesNotFitSaysThatItUndercountsAndTheHostLives() {
        try (Host host = extremes("-Xms128m -Xmx128m -XX:+UseG1GC", "walker=portable")) {
            host.ask("fill 85");
            assertThat(host.text("/histogram"))
                    .startsWith("WARNING: The walk was cut short")
                    .contains("the host can spare");
            assertThat(host.ask("ring 1")).isEqualTo("1");
        }
    }

    @Test
    void noMemoryForAnyTableIsSaid() {
        try (Host host = extremes("-Xmx64m", "maxMemory=1k")) {
            Client.Response response = host.client().get("/histogram");
            assertThat(response.status()).isEqualTo(503);
            assertThat(response.text()).contains("no memory for a walk at all", "raise maxMemory");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseParallelGC"})
    void aQueueThatOutrunsTheWalkIsNotCountedWithItsHistory(String collector) {
        try (Host host = extremes("-Xmx256m " + collector, "")) {
            host.ask("conveyor 1000");
            for (int round = 0; round < Integer.getInteger("conveyor.walks", 10); round++) {
                // Millions pass through during one walk.
                JsonNode reply = walk(host, Extremes.Link.class);
                assertThat(instances(reply)).as(reply::toString).isBetween(1000L, 100_000L);
            }
        }
    }

    @Tag("jdks")
    @Test
    void aBacklogThatIsBeingDrainedIsNotLost() {
        try (Host host = extremes("-Xmx256m -XX:+UseG1GC", "")) {
            host.ask("backlog 1000000");
            for (int round = 0; round < 5; round++) {
                assertThat(instances(walk(host, Extremes.Item.class))).isCloseTo(1_000_000, withinPercentage(1));
            }
        }
    }

    @Tag("jdks")
    @ParameterizedTest
    @ValueSource(strings = {"hash-map", "concurrent-map"})
    void aMapThatResizesDuringTheWalkKeepsItsEntries(String kind) {
        try (Host host = extremes("-Xmx400m -XX:+UseG1GC", "")) {
            walk(host, Extremes.Item.class);
            for (int millis = 0; millis <= 30; millis += 5) {
                host.ask(kind + " 786431");
                host.send("resize-after-millis " + millis);
                JsonNode reply = walk(host, Extremes.Item.class);
                assertThat(instances(reply))
                        .as(reply::toString)
                        .isCloseTo(Long.parseLong(host.readLine()), withinPercentage(1));
                assertThat(complete(reply)).as(reply::toString).isTrue();
            }
        }
    }

    @Test
    void noWalkKeepsADroppedLoaderAlive() {
        try (Host host = extremes("-Xmx64m", "")) {
            for (int round = 0; round < 100; round++) {
                host.ask("plugin");
                assertThat(instances(walk(host, Extremes.Plugin.class))).isEqualTo(1);
            }
            assertThat(host.ask("survivors")).isEqualTo("0");
        }
    }
}
