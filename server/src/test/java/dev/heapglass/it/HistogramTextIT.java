package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.serve.Guest;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The form of {@code /histogram} and {@code /histogram/compare}, against the real jmap and jcmd. */
@Tag("jdks")
class HistogramTextIT {
    private static Host host;

    @BeforeAll
    static void start() {
        host = Fork.main(Guest.class)
                .flags("-Xms256m", "-Xmx256m", "-Xmn128m", "-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0")
                .flags(Jdk.WIDE_HEADERS)
                .start();
        host.await("ready");
        host.ask("grow 1000000");
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @Test
    void theTextIsJmapsColumnForColumnAndInItsOrder() {
        List<String> ours = host.text("/histogram").lines().toList();
        List<String> vm = host.jmap("-histo:live").lines().toList();
        assertThat(ours.subList(0, 2)).isEqualTo(vm.subList(0, 2));
        assertThat(ours.get(2).replaceAll("\\d", "0")).isEqualTo(vm.get(2).replaceAll("\\d", "0"));
        assertThat(ours.get(ours.size() - 1).replaceAll("\\d", "0"))
                .isEqualTo(vm.get(vm.size() - 1).replaceAll("\\d", "0"));

        // Hundreds of rows are equal but for their ranks, and most of those tie in bytes.
        List<String> ourRows = withoutRanks(ours);
        List<String> vmRows = withoutRanks(vm);
        assertThat(ourRows.stream().filter(vmRows::contains).toList())
                .hasSizeGreaterThan(200)
                .anyMatch(row -> row.endsWith("  [[Lfixture.serve.Guest$Item;"))
                .isEqualTo(vmRows.stream().filter(ourRows::contains).toList());
    }

    @Test
    void rowsAreFilteredCutAndGrouped() {
        JsonNode cut = host.json("/histogram?class=*Guest$Item*&top=1");
        assertThat(cut.get("classes").findValuesAsText("name")).containsExactly("fixture.serve.Guest$Item");
        assertThat(cut.at("/classes/0/bytes").asLong()).isEqualTo(1234 * 24);
        assertThat(cut.at("/total/instances").asLong()).isEqualTo(1235);
        assertThat(cut.at("/walk/complete").asBoolean()).isTrue();
        assertThat(cut.at("/walk/millis").isIntegralNumber()).isTrue();
        assertThat(cut.get("coverage").isObject()).isTrue();
        assertThat(host.text("/histogram?class=*Guest$Item*&by=package")).isEqualTo("""
                 num     #instances         #bytes  package
                -------------------------------------------------------
                   1:          1235          29664  fixture.serve
                Total          1235          29664
                """);
        assertThat(host.json("/histogram?by=loader").findValuesAsText("name")).contains("bootstrap", "app");
        assertThat(host.json("/histogram?by=module").at("/classes/0/name").asText())
                .startsWith("java.base@");
    }

    @Test
    void aHostileClassNameStaysText() {
        host.ask("hostile");
        assertThat(host.text("/histogram?class=*%3Cscript*")).hasLineCount(4).contains("<script>\"'\\n\\u001b(2J");
        assertThat(host.json("/histogram?class=*%3Cscript*")
                        .at("/classes/0/name")
                        .asText())
                .isEqualTo("fixture.serve.Guest$" + Guest.HOSTILE);
    }

    @Test
    void savedOutputIsCompared() {
        try (Host other = Fork.main(Guest.class)
                .flags("-Xmx256m", "-Xms256m", "-Xmn128m", "-XX:+UseSerialGC")
                .start()) {
            other.await("ready");
            other.ask("grow 1000000");
            other.histogram();
            String jcmd = other.jcmd("GC.class_histogram");
            JsonNode live = compare(other, jcmd.replace("\n", "\r\n"));
            assertThat(live.get("byteError").asDouble())
                    .isCloseTo(other.histogram().byteError(Rows.parse(jcmd)), within(0.02))
                    .isLessThan(0.05);
            assertThat(live.get("live").asBoolean()).isTrue();

            other.ask("litter 500000");
            JsonNode all = compare(other, other.jmap("-histo"));
            assertThat(all.get("byteError").asDouble()).isGreaterThan(0.25);
            assertThat(all.at("/differences/0/reason").asText()).isEqualTo("garbage");

            Client.Response refused = other.client().post("/histogram/compare", jcmd.replace("   3:", "oops"));
            assertThat(refused.status()).isEqualTo(400);
            assertThat(refused.text()).startsWith("error: line 6 ");
        }
    }

    private static JsonNode compare(Host host, String saved) {
        return host.client().post("/histogram/compare?format=json", saved).ok().json();
    }

    private static List<String> withoutRanks(List<String> lines) {
        return lines.stream()
                .filter(line -> line.matches(" *\\d+: .*"))
                .map(line -> line.substring(line.indexOf(':')))
                .toList();
    }
}
