package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every endpoint in a loop, against a host that allocates, collects, loads, unloads and redefines classes, and starts
 * threads. It takes a minute over all collectors; {@code -Dsoak.seconds=600} makes it ten.
 */
class SoakIT {
    private static final Duration PER_COLLECTOR = Duration.ofSeconds(Long.getLong("soak.seconds", 60))
            .dividedBy(Collectors.all().count());
    private static final Pattern UNSAFE_MEMORY = Pattern.compile("Other \\(reserved=(\\d+)KB");

    @ParameterizedTest
    @MethodSource("dev.heapglass.it.Collectors#all")
    void theHostSurvivesTheCountsStayExactAndOurMemoryDoesNotGrow(String collector) {
        try (Host host = MovingHeapIT.restless(collector + " -XX:NativeMemoryTracking=summary", "threads=2")) {
            Instant end = Instant.now().plus(PER_COLLECTOR);
            String knots = host.ask("web");
            for (String unrest : new String[] {"allocate", "classes", "threads", "collect 700"}) {
                host.ask(unrest);
            }
            askEverything(host, knots, collector);
            Footprint before = footprint(host);
            int rounds = 0;
            do {
                askEverything(host, knots, collector);
                rounds++;
            } while (Instant.now().isBefore(end));
            Footprint after = footprint(host);
            System.out.printf("%s: %d rounds, %s, then %s%n", collector, rounds, before, after);
            assertThat(after.nativeKilobytes).isLessThanOrEqualTo(before.nativeKilobytes + 256);
            assertThat(after.ownHeapBytes).isLessThanOrEqualTo(before.ownHeapBytes + 256 * 1024);
            assertThat(after.liveBytes).isLessThanOrEqualTo(before.liveBytes + 3 * 1024 * 1024);
        }
    }

    private static void askEverything(Host host, String knots, String collector) {
        MovingHeapIT.assertExact(host, knots);
        Examples.askAll(host, collector.contains("G1"));
    }

    private record Footprint(long nativeKilobytes, long ownHeapBytes, long liveBytes) {}

    /** By the JVM's own account. */
    private static Footprint footprint(Host host) {
        host.jcmd("GC.run");
        Rows rows = host.jmapLive();
        String summary = host.jcmd("VM.native_memory");
        Matcher unsafe = UNSAFE_MEMORY.matcher(summary);
        assertThat(unsafe.find())
                .as("the sockets' buffers alone make this row: %s", summary)
                .isTrue();
        return new Footprint(
                Long.parseLong(unsafe.group(1)),
                bytes(rows, "dev.heapglass."),
                rows.totalBytes() - bytes(rows, "Filler") - rows.of("[I").bytes());
    }

    private static long bytes(Rows rows, String names) {
        return rows.containing(names).values().stream()
                .mapToLong(Rows.Count::bytes)
                .sum();
    }
}
