package dev.heapglass.it;

import static fixture.leaks.Classics.KB;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import fixture.leaks.Classics;
import fixture.leaks.Plugin;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("jdks")
class ClassicLeaksIT {
    private static final String CLASSICS = Classics.class.getName();
    private static final int MAPPED_BYTES = 12_345;

    private static Host host;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        Path file = Files.write(directory.resolve("mapped"), new byte[MAPPED_BYTES]);
        host = Fork.main(Classics.class)
                .flags("-Xmx128m", "--add-opens=java.base/java.nio=ALL-UNNAMED")
                .flags("--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED")
                .args(file.toString())
                .start();
        host.await("ready");
    }

    @AfterAll
    static void stop() {
        List<String> stderr = host.stderr();
        host.close();
        assertThat(stderr).singleElement().asString().startsWith("heapglass: listening");
    }

    @Test
    void aLoaderLivesExactlyUntilItsLastListedPinIsGone() {
        JsonNode reply = host.json("/loaders?fresh=true");
        assertThat(row(reply.get("duplicates"), "class", Plugin.class.getName())
                        .get("copies")
                        .asInt())
                .isEqualTo(3);
        assertThat(plugins(reply))
                .allSatisfy(loader -> assertThat(loader.get("bytes").asInt() - Plugin.DATA_BYTES)
                        .isBetween(0, 10 * KB));
        assertThat(pins(reply))
                .containsExactlyInAnyOrder(
                        List.of(CLASSICS + ".LISTENERS[element]", CLASSICS + ".cachedClass"),
                        List.of("thread \"context\".contextClassLoader"),
                        List.of("thread \"pooled\".threadLocals[fixture.leaks.Plugin.CURRENT]"));
        assertThat(host.text("/loaders"))
                .contains("pinned by " + CLASSICS + ".cachedClass -> class fixture.leaks.Plugin");
        assertThat(host.ask("gc")).isEqualTo("3");

        host.ask("clear class");
        assertThat(pins(host.json("/loaders?fresh=true"))).contains(List.of(CLASSICS + ".LISTENERS[element]"));
        assertThat(host.ask("gc")).isEqualTo("3");

        host.ask("clear listeners");
        assertThat(plugins(host.json("/loaders?fresh=true"))).hasSize(2);
        assertThat(host.ask("gc")).isEqualTo("2");
    }

    @Test
    void threadLocalsAreSummedByValueAndThreadAndTheirCyclesAreNamed() {
        JsonNode reply = host.json("/threadlocals?top=100");
        JsonNode values = reply.get("values");
        JsonNode scratch = row(values, "threadLocal", CLASSICS + ".SCRATCH");
        assertThat(scratch.get("thread").asText()).isEqualTo(Classics.HOSTILE_NAME);
        assertTotals(scratch, 400, Map.of("entries", 2, "stale", 0, "reachKey", 0));
        assertTotals(row(values, "valueClass", "long[]"), 200, Map.of("entries", 1, "stale", 1));
        assertTotals(
                row(values, "threadLocal", CLASSICS + "$Session.key"), 50, Map.of("reachKey", 1, "heldByValue", 1));
        assertTotals(row(values, "threadLocal", CLASSICS + ".SESSION"), 1, Map.of("reachKey", 1, "heldByValue", 0));
        assertThat(row(values, "threadLocal", "fixture.leaks.Plugin.CURRENT")
                        .at("/total/heldByValue")
                        .asInt())
                .isOne();

        assertTotals(row(reply.get("threads"), "thread", "scratch-1"), 100, Map.of("entries", 1, "stale", 0));
        assertTotals(row(reply.get("threads"), "thread", "stale"), 200, Map.of("entries", 1, "stale", 1));
        assertThat(reply.get("threads").findValuesAsText("thread")).doesNotContain("(virtual threads)");
        assertThat(host.text("/threadlocals")).contains("(stale) -> long[]", "(holds its own key alive)", "\"\\nc 12");
    }

    @Test
    void directMemoryCountsOnceForItsOwnerAndEqualsTheJvmsCount() {
        JsonNode reply = host.json("/buffers");
        JsonNode direct = reply.at("/direct/holders");
        assertThat(row(direct, "holder", CLASSICS + ".WHOLE").get("bytes").asInt())
                .isEqualTo(5 * 100 * KB);
        assertThat(row(direct, "holder", CLASSICS + ".SLICES").get("bytes").asInt())
                .isEqualTo(5 * 300 * KB);
        assertThat(direct.findValuesAsText("holder")).doesNotContain(CLASSICS + ".FREED", CLASSICS + ".MAPPED");
        assertThat(row(reply.at("/mapped/holders"), "holder", CLASSICS + ".MAPPED")
                        .get("bytes")
                        .asInt())
                .isEqualTo(MAPPED_BYTES);
        // The agent's own threads have a few buffers for their sockets.
        assertThat(reply.get("jvmBytes").asInt() - reply.at("/direct/bytes").asInt())
                .isBetween(0, 256 * KB);
    }

    @Test
    void wasteIsToTheByteWhatTidyingFrees() {
        JsonNode before = host.json("/waste?top=1000");
        long wastefulBytes = retainedByWasteful();
        assertThat(List.of("/strings/wasted", "/arrays/wasted", "/slack"))
                .allSatisfy(part -> assertThat(plantedWaste(before.at(part))).isGreaterThan(50 * KB));

        host.ask("tidy");
        JsonNode after = host.json("/waste?top=1000&fresh=true");
        assertThat(plantedWaste(before)).isEqualTo(wastefulBytes - retainedByWasteful());
        assertThat(plantedWaste(after)).isZero();
    }

    @Test
    void everyFormOfTheFlameGraphAddsUpToTheGraph() throws IOException {
        JsonNode reply = host.json("/flame?top=300");
        long total = reply.at("/graph/bytes").asLong();
        assertThat(reply.get("nodes").asInt()).isEqualTo(300);
        assertThat(sumOfTree(reply.get("tree")))
                .isEqualTo(total)
                .isEqualTo(reply.get("bytes").asLong());

        List<String> lines = host.text("/flame?format=collapsed").lines().toList();
        assertThat(lines.stream()
                        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                        .sum())
                .isEqualTo(total);
        assertThat(lines).anyMatch(line -> line.startsWith("thread \"a\\u003bb \"<script>\"\\nc 12\";"));

        List<String> strings = new ArrayList<>();
        assertThat(sumOfProfile(host.client().get("/flame?format=pprof").ok().bytes(), strings))
                .isEqualTo(total);
        assertThat(strings).startsWith("").contains("space", "bytes", "thread \"a;b \"<script>\"\\nc 12\"");
    }

    @Test
    void aFrameCanBeZoomedInto() {
        JsonNode frame = host.json("/flame").at("/tree/children/0/children/0");
        JsonNode zoomed = host.json("/flame?under=" + frame.get("id"));
        assertThat(zoomed.get("trail")).hasSize(1);
        assertThat(zoomed.at("/tree/name")).isEqualTo(frame.get("name"));
        assertThat(sumOfTree(zoomed.get("tree"))).isEqualTo(frame.get("value").asLong());
        assertThat(host.client().get("/flame?format=svg").text()).contains("text|json|collapsed|pprof");
    }

    private static JsonNode row(JsonNode rows, String key, String value) {
        List<JsonNode> found = rows.valueStream()
                .filter(row -> row.get(key).asText().equals(value))
                .toList();
        assertThat(found).as("%s in %s", value, rows).hasSize(1);
        return found.get(0);
    }

    private static List<JsonNode> plugins(JsonNode reply) {
        return reply.get("loaders")
                .valueStream()
                .filter(loader -> loader.get("class").asText().endsWith("PluginLoader"))
                .toList();
    }

    private static List<List<String>> pins(JsonNode reply) {
        return plugins(reply).stream()
                .map(loader ->
                        loader.findValuesAsText("expression").stream().sorted().toList())
                .toList();
    }

    private static void assertTotals(JsonNode row, int kilobytes, Map<String, Integer> counts) {
        JsonNode total = row.get("total");
        assertThat(total.get("bytes").asInt() / KB).isEqualTo(kilobytes);
        Map<String, Integer> found = counts.keySet().stream()
                .collect(toMap(key -> key, key -> total.get(key).asInt()));
        assertThat(found).isEqualTo(counts);
    }

    private static long plantedWaste(JsonNode reply) {
        return reply.findParents("holder").stream()
                .filter(row -> row.get("holder").asText().startsWith("fixture.leaks.Wasteful."))
                .mapToLong(row -> row.get("bytes").asLong())
                .sum();
    }

    private static long retainedByWasteful() {
        return host.json("/dominators?class=fixture.leaks.Wasteful")
                .at("/objects/0/retainedBytes")
                .asLong();
    }

    private static long sumOfTree(JsonNode node) {
        long sum = node.get("self").asLong()
                + node.get("more").asLong()
                + node.get("children")
                        .valueStream()
                        .mapToLong(ClassicLeaksIT::sumOfTree)
                        .sum();
        assertThat(node.get("value").asLong()).isEqualTo(sum);
        assertThat(node.get("more").asLong()).isNotNegative();
        return sum;
    }

    /** Adds up the last value of each sample, and collects the string table. */
    private static long sumOfProfile(byte[] gzipped, List<String> strings) throws IOException {
        CodedInputStream profile = CodedInputStream.newInstance(new GZIPInputStream(new ByteArrayInputStream(gzipped)));
        long sum = 0;
        for (int tag = profile.readTag(); tag != 0; tag = profile.readTag()) {
            switch (WireFormat.getTagFieldNumber(tag)) {
                case 2 -> {
                    CodedInputStream sample = CodedInputStream.newInstance(profile.readByteArray());
                    long last = 0;
                    while (sample.readTag() != 0) {
                        last = sample.readInt64();
                    }
                    sum += last;
                }
                case 6 -> strings.add(profile.readStringRequireUtf8());
                default -> profile.skipField(tag);
            }
        }
        return sum;
    }
}
