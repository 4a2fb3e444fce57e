package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.layout.Zoo;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jdks")
class LayoutIT {
    private static final String COMPACT = "-XX:+UseCompactObjectHeaders";

    private static Host host;

    private static Host zoo(List<String> flags) {
        // Without CDS, whose archived objects differ with the flags.
        Host zoo = Fork.main(Zoo.class)
                .flags(
                        "-Xmx128m",
                        "-Xshare:off",
                        "-XX:+UseSerialGC",
                        "-XX:MarkSweepDeadRatio=0",
                        "-XX:TieredStopAtLevel=1")
                .flags(flags)
                .start();
        zoo.await("ready");
        return zoo;
    }

    @BeforeAll
    static void start() {
        host = zoo(Jdk.WIDE_HEADERS);
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @Test
    void aClassIsShownFieldByFieldWithItsPaddingTimesItsInstances() {
        assertThat(host.text("/layout?class=" + Client.encode(Zoo.Padded.class.getName())))
                .startsWith("""
                        fixture.layout.Zoo$Padded (loader app)
                        offset  size  type              content
                             0    12                    (header)
                            12     1  byte              Zoo$Padded.flag
                            13     3                    (padding)
                            16     8  long              Zoo$Padded.number
                            24     4  java.lang.Object  Zoo$Padded.next
                            28     4                    (padding)
                        1,000 live, 31.3 KB. Padding: 7 B each, 6.8 KB in all (21.9%).

                        header  reference  alignment  each      all    change
                            12          4          8    32  31.3 KB  this JVM
                             8          4          8    24  23.4 KB    -25.0%
                            12          4         16    32  31.3 KB     +0.0%
                            12          8          8    32  31.3 KB     +0.0%
                             8          8          8    32  31.3 KB     +0.0%

                        The live heap is\s""");
    }

    @Test
    void arraysArePaddedEachByItsLength() {
        JsonNode leaves = host.json("/layout?class=" + Client.encode("[Lfixture.layout.Zoo$Leaf;"))
                .at("/classes/0");

        // Of the lengths 0 to 39, the odd ones leave four bytes.
        assertThat(leaves.get("instances").asInt()).isEqualTo(40);
        assertThat(leaves.get("paddingBytes").asInt()).isEqualTo(20 * 4);
    }

    @Test
    void fieldsThatTheVmAddsAreNotCalledPadding() {
        for (String name : List.of("java.lang.Class", "java.lang.Module", "java.lang.invoke.MemberName")) {
            JsonNode slots = host.json("/layout?class=" + name).at("/classes/0/slots");

            assertThat(bytesOf(slots, "injected")).as(name).isGreaterThanOrEqualTo(8);
            assertThat(bytesOf(slots, "padding")).as(name).isLessThan(8);
        }
    }

    private static int bytesOf(JsonNode slots, String kind) {
        return slots.valueStream()
                .filter(slot -> slot.get("kind").asText().equals(kind))
                .mapToInt(slot -> slot.get("bytes").asInt())
                .sum();
    }

    @Test
    void aLoadedClassWithoutInstancesHasALayoutToo() {
        JsonNode unmade = host.json("/layout?class=*Unmade").at("/classes/0");

        assertThat(unmade.get("instances").asInt()).isZero();
        assertThat(unmade.at("/instanceBytesByModel/0").asInt()).isEqualTo(24);
        assertThat(unmade.get("slots").findValuesAsText("type")).contains("int", "java.lang.String[]");
    }

    @Test
    void anUnknownClassIsRefusedByName() {
        Client.Response response = host.client().get("/layout?class=no.Such");

        assertThat(response.status()).isEqualTo(404);
        assertThat(response.text()).contains("no loaded class", "'no.Such'");
    }

    @Test
    void withoutAClassTheWorstPaddingComesFirst() {
        List<Long> padding = host.json("/layout?top=5")
                .get("classes")
                .valueStream()
                .map(row -> row.get("paddingBytes").asLong())
                .toList();

        assertThat(padding).hasSize(5).isSortedAccordingTo((a, b) -> Long.compare(b, a));
        assertThat(host.text("/layout?top=5")).contains("-XX:-UseCompressedOops", "more classes; top=");
    }

    @Test
    void whatIfsAreWhatJvmsRunWithThoseFlagsReallyTake() {
        JsonNode predicted = host.json("/layout?top=100000");
        for (int model = 1; model < predicted.get("models").size(); model++) {
            List<String> flags = predicted
                    .get("models")
                    .get(model)
                    .get("flags")
                    .valueStream()
                    .map(JsonNode::asText)
                    .toList();
            if (flags.contains(COMPACT) && Jdk.VERSION < 25) {
                continue;
            }
            try (Host other = zoo(flags)) {
                JsonNode fromThere = other.json("/layout?top=100000");
                assertPredicts(predicted, model, other.jmapLive(), flags);
                // And back: the defaults are always the first of the other models.
                assertPredicts(fromThere, 1, host.jmapLive(), flags);
            }
        }
    }

    /** Compares the size of one instance of every class that both JVMs have, and the totals of those of varying size. */
    private static void assertPredicts(JsonNode predicted, int model, Rows real, List<String> flags) {
        List<String> wrong = new ArrayList<>();
        int compared = 0;
        for (JsonNode row : predicted.get("classes")) {
            String name = row.get("name").asText();
            Rows.Count truth = real.of(name);
            double each = row.get("bytesByModel").get(model).asDouble()
                    / row.get("instances").asLong();
            boolean sameArrays = name.contains("fixture.") || name.equals("[F");
            if (name.equals("java.lang.Class")) {
                assertThat(each)
                        .as("a mirror with %s", flags)
                        .isCloseTo((double) truth.bytes() / truth.instances(), withinPercentage(1));
            } else if (truth.instances() > 0 && !name.contains("/0x") && (sameArrays || !name.startsWith("["))) {
                compared++;
                // JOL does not simulate @Contended, so where its padding ends may differ by one alignment.
                boolean contended = row.get("paddingBytes").asLong()
                        >= 128 * row.get("instances").asLong();
                if (Math.abs(each - (double) truth.bytes() / truth.instances()) > (contended ? 16 : 0)) {
                    wrong.add(name + ": " + each + ", not " + (double) truth.bytes() / truth.instances());
                }
            }
        }
        assertThat(wrong).as("with %s", flags).isEmpty();
        assertThat(compared).isGreaterThan(200);
    }
}
