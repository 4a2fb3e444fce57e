package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import fixture.walk.Zoo;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On a JDK that has changed under us the histogram stays right, and replies say what is off. */
class ChangedJdkIT {
    private static final List<String> VIEWS =
            List.of("/suspects", "/roots", "/references", "/layout", "/loaders", "/threadlocals", "/buffers", "/waste");

    @TempDir
    private Path folder;

    @Tag("jdks")
    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseZGC"})
    void anUnknownReleaseKeepsTheTablesAndLosesWhatCouldCrash(String collector) {
        try (Host host = zoo(PatchedJar.ofUnknownRelease(folder), collector)) {
            assertRowsAreJmaps(host);
            assertThat(host.json("/histogram?top=1").at("/walk/route").asText()).isEqualTo("tables");
            assertThat(notes(host))
                    .hasSize(4)
                    .allMatch(note -> note.endsWith("because that is known to be safe only on JDK 17 to 27."));
            assertThat(host.client().get("/cards?seconds=1").status()).isEqualTo(400);
            assertThat(host.json("/histogram?top=1").at("/coverage/publishing").asBoolean())
                    .isFalse();
            VIEWS.forEach(host::text);
        }
    }

    /** One name for each feature: the first that fails switches off all of its feature's look-ups. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        jdk/JdkField               | clazz                 | Fields are named by their offsets | /layout
        jdk/FieldProbe             | expand                | Fields are named by their offsets | /layout
        jdk/JdkField               | timestamp             | /references is off                | /references
        jdk/JdkField               | operands              | No thread's local variables       |
        jdk/JdkField               | classRedefinedCount   | only constant pools hold          |
        hotspot/ResolvedReferences | ConstantPool::_cache  | only constant pools hold          |
        hotspot/G1Regions          | G1CollectedHeap::_hrm | /cards and span=young are off     |
        hotspot/TableShapes        | Klass::_vtable_len    | Took the portable route           |
        jdk/JdkField               | nextTable             | A map that resizes                | /waste
        jdk/JdkField               | att                   | /buffers is off                   | /buffers
        jdk/JdkField               | threadLocalHashCode   | /threadlocals is off              | /threadlocals
        jdk/JdkField               | classLoader           | /loaders is off                   | /loaders
        jdk/JdkField               | elementCount          | /waste is off                     | /waste
        """)
    void aLookUpThatFailsSwitchesOffOneFeature(String owner, String name, String loss, String refused) {
        try (Host host = zoo(PatchedJar.withMissingName(folder, owner, name), "-XX:+UseG1GC")) {
            assertRowsAreJmaps(host);
            assertThat(notes(host)).singleElement().asString().contains(loss, name + "Gone");
            for (String view : VIEWS) {
                Client.Response response = host.client().get(view);
                assertThat(response.status())
                        .as("%s: %s", view, response.text())
                        .isEqualTo(view.equals(refused) ? 400 : 200);
                assertThat(response.text()).contains(name + "Gone");
            }
        }
    }

    @Tag("jdks")
    @ParameterizedTest
    @CsvSource({
        "jdk/JdkField, parkPermit, unmounted virtual threads are not read",
        "jdk/VirtualThreadHold, submitRunContinuation, unmounted virtual threads are not read",
        "jdk/JdkField, jdk.internal.vm.StackChunk, counted without their frames"
    })
    void soDoesOneThatVirtualThreadsNeed(String owner, String name, String loss) {
        assumeTrue(Jdk.VERSION >= 21);
        aLookUpThatFailsSwitchesOffOneFeature(owner, name, loss, null);
    }

    @Test
    void withoutTheOneFieldThatEveryWalkNeedsTheRefusalNamesIt() {
        try (Host host = zoo(PatchedJar.withMissingName(folder, "jdk/JdkField", "tid"), "-XX:+UseG1GC")) {
            assertThat(host.client().get("/histogram").text()).contains("The heap cannot be walked", "tidGone");
            assertThat(host.ask("what of yours ran?")).isEqualTo("none");
        }
    }

    private static List<String> notes(Host host) {
        return host.text("/histogram?top=1")
                .lines()
                .filter(line -> line.startsWith("NOTE: "))
                .toList();
    }

    private static void assertRowsAreJmaps(Host host) {
        Predicate<String> kept = name -> name.contains("Zoo$Kept");
        assertThat(host.histogram().matching(kept))
                .hasSizeGreaterThan(10)
                .isEqualTo(host.jmapLive().matching(kept));
    }

    private static Host zoo(Path jar, String collector) {
        Host host = Fork.main(Zoo.class)
                .agentJar(jar)
                .flags("-Xmx256m", "-XX:MarkSweepDeadRatio=0", "-XX:TieredStopAtLevel=1", collector)
                .start();
        host.await("ready");
        return host;
    }
}
