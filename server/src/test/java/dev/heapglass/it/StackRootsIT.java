package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.stacks.Blocked;
import fixture.stacks.Full;
import fixture.stacks.Held;
import fixture.stacks.Manners;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jdks")
class StackRootsIT {
    private static Fork blocked() {
        return Fork.main(Blocked.class).flags("-Xmx128m", "-Djdk.virtualThreadScheduler.parallelism=4");
    }

    /** The fixture answers before main is back in its read of stdin. */
    private static JsonNode onceMainReads(Host host, long holders) {
        Jdk.await("main to block", () -> {
            String threads = host.jcmd("Thread.print");
            return threads.lines()
                    .dropWhile(line -> !line.startsWith("\"main\""))
                    .limit(3)
                    .anyMatch(line -> line.contains("readBytes"));
        });
        JsonNode walk = host.json("/histogram?class=" + Held.class.getName());
        assertThat(walk.at("/classes/0/instances").asLong())
                .as("with %s", states(walk))
                .isEqualTo(holders * Held.PER_THREAD);
        return walk;
    }

    private static Map<String, String> states(JsonNode walk) {
        Map<String, String> states = new TreeMap<>();
        walk.at("/coverage/threads")
                .forEach(thread -> states.put(
                        thread.get("name").asText(), thread.get("frames").asText()));
        return states;
    }

    @Test
    void objectsThatOnlyLocalsHoldAreCountedHoweverTheThreadBlocks() {
        try (Host host = blocked().flags("-Xverify:all").start()) {
            long holders = Long.parseLong(host.readLine());
            JsonNode walk = onceMainReads(host, holders);
            assertThat(states(walk)).containsEntry("main", "current").containsEntry("Finalizer", "jvm");
            assertThat(states(walk).values()).as("%s", states(walk)).containsOnly("current", "jvm");
            assertThat(states(walk).keySet()).noneMatch(name -> name.startsWith("heapglass"));
            assertThat(host.json("/histogram?top=1")
                            .at("/coverage/waitedMillis")
                            .asLong())
                    .as("the wait in an idle host")
                    .isZero();

            assertRootsGiveEachThreadItsObjects(host, holders);

            if (Jdk.VERSION >= 21) {
                onceMainReads(host, Long.parseLong(host.ask("virtual")));
            }
            holders = Long.parseLong(host.ask("busy"));
            assertThat(states(onceMainReads(host, holders))).containsEntry("busy", "current");
            assertThat(host.jmapLive().of(Held.class).instances()).isEqualTo(holders * Held.PER_THREAD);
        }
    }

    private static void assertRootsGiveEachThreadItsObjects(Host host, long holders) {
        Rows.Count held = host.histogram().of(Held.class);
        long bytesEach = (held.bytes() + host.histogram().of(Held[].class).bytes()) / holders;
        JsonNode roots = host.json("/roots");
        assertThat(roots.get("threads"))
                .filteredOn(thread -> thread.get("frameBytes").asLong() >= bytesEach)
                .hasSize((int) holders);
        assertThat(roots.get("threads"))
                .filteredOn(thread -> thread.get("name").asText().equals("park"))
                .singleElement()
                .satisfies(
                        thread -> assertThat(thread.get("frameBytes").asLong()).isBetween(bytesEach, bytesEach + 64));
        assertThat(roots.get("kinds"))
                .filteredOn(row -> row.get("kind").asText().equals("frames"))
                .singleElement()
                .satisfies(row -> assertThat(row.get("bytes").asLong())
                        .isEqualTo(roots.at("/coverage/stackOnlyBytes").asLong()));
        assertThat(host.text("/roots?top=3&fresh=false"))
                .contains("more threads")
                .containsPattern("Frames: \\d+ current, 0 stale, 0 unseen");
    }

    @Test
    void aHostWithNoMemoryLeftBlocksAndLives() {
        try (Host host = Fork.main(Full.class)
                .flags("-Xmx64m", "-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC", "-XX:-UseTLAB")
                .flags("-Xlog:disable", "-XX:+ExitOnOutOfMemoryError")
                .start()) {
            assertThat(host.readLine()).isEqualTo("survived");
        }
    }

    @Test
    void parkedVirtualThreadsAreReadWithNothingRewritten() {
        assumeTrue(Jdk.VERSION >= 21);
        try (Host host = blocked().options("stacks=false").start()) {
            host.readLine();
            host.ask("virtual");
            JsonNode walk = host.json("/histogram?class=" + Held.class.getName());
            long unpinned = Jdk.VERSION >= 24 ? 4 : 2;
            assertThat(walk.at("/classes/0/instances").asLong()).isEqualTo(unpinned * Held.PER_THREAD);
            assertThat(states(walk)).containsEntry("main", "unseen").containsEntry("latch", "unseen");
        }
    }

    @Test
    void attachingReachesThreadsThatAreAlreadyParkedAndStoppingRestoresTheJdk() {
        try (Host host = blocked().withoutAgent().start()) {
            host.readLine();
            for (int round = 1; round <= 2; round++) {
                host.attach("stacks=true");
                Map<String, String> states = states(host.json("/histogram?top=1"));
                assertThat(List.of("latch", "take", "future", "often-then-take"))
                        .allSatisfy(name -> assertThat(states).containsEntry(name, "current"));
                assertThat(List.of("park", "sleep", "wait", "accept"))
                        .allSatisfy(name -> assertThat(states).containsEntry(name, "unseen"));
                assertThat(host.ask("hooks")).isEqualTo("3");
                host.stop();
                assertThat(host.ask("hooks")).isEqualTo("0");
            }
            assertThat(host.jcmd("Thread.print")).contains("\"park\"").doesNotContain("heapglass");
            assertThat(host.jmapLive().containing("dev.heapglass.stacks")).isEmpty();
        }
    }

    @Test
    void aVirtualThreadThatIsWokenWhileItIsReadStillRuns() {
        assumeTrue(Jdk.VERSION >= 21);
        try (Host host = Fork.main(fixture.stacks.Sleepers.class)
                .flags("-Xmx128m", "-Djdk.virtualThreadScheduler.parallelism=" + (Jdk.VERSION < 24 ? 16 : 2))
                .start()) {
            host.await("ready");
            long read = 0;
            for (int walk = 0; walk < Integer.getInteger("walks", 40); walk++) {
                read += host.json("/histogram?top=1")
                        .at("/coverage/virtualThreadsRead")
                        .asLong();
            }
            assertThat(read).isGreaterThan(200);
            assertThat(host.ask("still?")).isEqualTo("all awake");
        }
    }

    @Test
    void threadsBlockWakeAndFailAsTheyDoWithNoAgent() {
        try (Host plain = Fork.main(Manners.class).withoutAgent().start();
                Host host = Fork.main(Manners.class).flags("-Xmx128m").start()) {
            assertThat(host.ask("calls")).isEqualTo(plain.ask("calls")).contains("InterruptedException");
            assertThat(host.ask("drop")).isEqualTo("collected");

            host.ask("play");
            for (int walk = 0; walk < 15; walk++) {
                host.json("/histogram?top=1");
            }
            assertThat(host.ask("finish")).isEqualTo("finished with 0 early returns");
        }
    }
}
