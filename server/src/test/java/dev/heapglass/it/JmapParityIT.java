package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.walk.Zoo;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Our rows against those of the real {@code jmap -histo:live}, under every flag that changes how objects lie. */
@Tag("jdks")
class JmapParityIT {
    /** Compact headers are an option from JDK 25, and the default from 27. */
    private static final String OTHER_HEADERS =
            Jdk.VERSION < 27 ? " -XX:+UseCompactObjectHeaders" : " -XX:-UseCompactObjectHeaders";

    private static final String WIDE = " -XX:-UseCompressedOops";

    static Stream<String> layouts() {
        Stream<String> widths = Collectors.all()
                .flatMap(gc -> gc.contains("ZGC") ? Stream.of(gc) : Stream.of(gc, gc + WIDE))
                .flatMap(flags -> Jdk.VERSION >= 25 ? Stream.of(flags, flags + OTHER_HEADERS) : Stream.of(flags));
        return Stream.concat(
                widths,
                Stream.of(
                        "-XX:+UseG1GC -XX:ObjectAlignmentInBytes=32",
                        "-XX:+UseG1GC -XX:-UseCompressedClassPointers",
                        "-XX:+UseG1GC -XX:HeapBaseMinAddress=64g"));
    }

    static Stream<String> portableLayouts() {
        return Stream.concat(
                Collectors.all(), Stream.of("-XX:+UseG1GC" + WIDE + (Jdk.VERSION >= 25 ? OTHER_HEADERS : "")));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void rowsEqualJmaps(String flags) {
        compare(flags, "tables", "threads=2", name -> true);
    }

    @ParameterizedTest
    @MethodSource("portableLayouts")
    void portableRowsEqualJmapsButForConstantPools(String flags) {
        compare(flags, "portable", "walker=portable", name -> !name.contains("Pooled") && !name.contains("Lambda"));
    }

    /** Its default instrumentation adds a field to every {@code Runnable}, ours included. */
    @ParameterizedTest(name = "before us: {0}")
    @ValueSource(booleans = {true, false})
    void rowsEqualJmapsBesideOpenTelemetry(boolean before) {
        String agent = "-javaagent:" + Jdk.jars("opentelemetry-javaagent-").get(0);
        Fork fork = zooFork("-XX:+UseG1GC -XX:TieredStopAtLevel=1", "")
                .flags("-Dotel.traces.exporter=none", "-Dotel.metrics.exporter=none", "-Dotel.logs.exporter=none");
        try (Host host = ready(before ? fork.flags(agent) : fork.flagsAfterAgent(agent))) {
            // Its start-up collects, and so finds the dead objects before the walk does.
            host.jcmd("GC.run");
            compare(host, true, "tables", name -> true);
        }
    }

    @Test
    void mirrorsHaveJmapsSizes() {
        try (Host host = zoo("-XX:+UseSerialGC -Xshare:off", "")) {
            // The JVM holds a few mirrors that Java cannot see, and now and then generates a class for our own use.
            Set<Long> gaps = new HashSet<>();
            boolean repeated = false;
            for (int round = 0; round < 6 && !repeated; round++) {
                host.ask("define classes");
                long ours = host.histogram().of(Class.class).bytes();
                repeated = !gaps.add(host.jmapLive().of(Class.class).bytes() - ours);
            }
            assertThat(repeated)
                    .as("fifty more mirrors leave the gap as it was: " + gaps)
                    .isTrue();
            assertThat(gaps).anyMatch(gap -> Math.abs(gap) < 2000);
        }
    }

    /** With these thresholds, 50 requests compile what 5,000 would. Compiled code may size and read objects otherwise. */
    @ParameterizedTest
    @ValueSource(strings = {"auto", "portable"})
    void theAnswerStaysTheSameOnceOurCodeIsCompiled(String walker) {
        try (Host host = zoo("-XX:+UseG1GC -XX:CompileThresholdScaling=0.01", "walker=" + walker)) {
            Predicate<String> steady = name -> name.contains("Zoo$Kept") || name.endsWith("StackChunk");
            Rows first = host.histogram();
            for (int request = 0; request < 50; request++) {
                host.text("/histogram?top=1");
            }
            // Each line of the list has the tier of the code and then its state, 0 if it is in use.
            Jdk.await("C2 has compiled the walker", () -> {
                host.text("/histogram?top=1");
                return host.jcmd("Compiler.codelist")
                        .lines()
                        .anyMatch(line ->
                                line.matches("\\d+ 4 0 dev\\.heapglass\\.walk\\.Tracer\\.(round|countBatch).*"));
            });
            Rows last = host.histogram();
            assertThat(last.matching(steady)).isEqualTo(first.matching(steady));
            assertThat(meanMirrorBytes(last)).isCloseTo(meanMirrorBytes(first), within(1.0));
        }
    }

    private static double meanMirrorBytes(Rows rows) {
        return (double) rows.of(Class.class).bytes() / rows.of(Class.class).instances();
    }

    private static void compare(String flags, String route, String options, Predicate<String> visible) {
        try (Host host = zoo(flags, options)) {
            compare(host, Collectors.pausing().anyMatch(flags::contains), route, visible);
        }
    }

    private static void compare(Host host, boolean collects, String route, Predicate<String> visible) {
        Rows ours = host.histogram();
        Rows vm = host.jmapLive();
        Predicate<String> compared = visible.and(name -> name.contains("fixture.walk."))
                .and(name ->
                        collects || !(name.contains("Referred") || name.contains("Dead") || name.endsWith("Loader")));
        assertThat(ours.matching(compared)).hasSizeGreaterThan(10).isEqualTo(vm.matching(compared));
        assertThat(ours.containing("Dead")).isEmpty();
        if (Jdk.VERSION >= 21) {
            assertThat(host.histogram().of("jdk.internal.vm.StackChunk"))
                    .isNotEqualTo(Rows.Count.NONE)
                    .isEqualTo(vm.of("jdk.internal.vm.StackChunk"));
        }
        assertThat(host.ask("what of yours ran?")).isEqualTo("none");
        JsonNode walk = host.json("/histogram?top=1").get("walk");
        assertThat(walk.get("route").asText()).isEqualTo(route);
        assertThat(walk.get("switchedOff")).isEmpty();
    }

    private static Host zoo(String flags, String options) {
        return ready(zooFork(flags, options));
    }

    private static Fork zooFork(String flags, String options) {
        return Fork.main(Zoo.class)
                .flags("-Xms256m", "-Xmx256m", "-Xmn128m", "-XX:MarkSweepDeadRatio=0", "-XX:-RestrictContended")
                .flags(Collectors.split(flags))
                .options(options);
    }

    private static Host ready(Fork fork) {
        Host host = fork.start();
        host.await("ready");
        return host;
    }
}
