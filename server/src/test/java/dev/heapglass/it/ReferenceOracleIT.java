package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.refs.GraphHost;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ask, collect, compare reference by reference. {@code -Dseeds=N} tries more graphs. */
@Tag("jdks")
class ReferenceOracleIT {
    private static final int SEEDS = Integer.getInteger("seeds", 1);
    private static final int MAX_HEAP_MB = 1024;
    private static final long MS_PER_MB = 1_000_000;
    private static final String UNREACHED = "unreached";
    private static final String GRAPH = "/references?trace=10000&class=fixture.refs.RandomGraph*";

    /** Each rule and outcome that was checked, as {@code weak discovered cleared}. */
    private final Set<String> checked = new HashSet<>();

    @ParameterizedTest
    @CsvSource({
        "-XX:+UseSerialGC -XX:TieredStopAtLevel=1, lru-current",
        "-XX:+UseParallelGC, lru-max",
        "-XX:+UseG1GC, lru-max"
    })
    void aStopTheWorldCollectorDoesAsPredicted(String flags, String softPolicy) {
        try (Host host = start(flags + " -Xmn256m")) {
            checkFullGcs(host, "");
            assertThat(checked).contains("weak discovery-off kept", "soft soft-policy kept");
            checkLadder(host, softPolicy);
            checkYoungGcs(host);
            assertThat(checked).contains("weak outside-span kept", "final outside-span kept");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseSerialGC", "-XX:+UseG1GC"})
    void referentBasedDiscoveryIsThatOfJdk17(String collector) {
        assumeTrue(Jdk.VERSION == 17, "the flag was removed");
        // Not Parallel: under this policy it can leave a referent dangling, with or without an agent.
        try (Host host = start(collector + " -Xmn256m -XX:RefDiscoveryPolicy=1")) {
            checkYoungGcs(host);
            assertThat(host.json("/references").at("/gc/discovery").asText()).isEqualTo("referent");
        }
    }

    /** The young GC that Parallel runs first keeps every new soft reference, and the full GC then clears it. */
    @Test
    void parallelJudgesByTwoClocksInOneCollection() {
        try (Host host = start("-XX:+UseParallelGC -Xmn256m -XX:SoftRefLRUPolicyMSPerMB=0")) {
            for (int seed = 0; seed < SEEDS; seed++) {
                check(host, "young " + seed, "full", 1, String::equals);
            }
        }
    }

    @Test
    void shenandoahDoesAsPredicted() {
        assumeTrue(Jdk.supports("-XX:+UseShenandoahGC"));
        try (Host host = start("-XX:+UseShenandoahGC")) {
            checkConcurrentGcs(host);
            assertThat(checked).noneMatch(verdict -> verdict.contains("discovery-off"));
            checkLadder(host, Jdk.VERSION < 26 ? "always-clear" : "lru-max");
            checkNoYoungSpan(host);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseZGC", "-XX:+UseZGC -XX:+ZGenerational"})
    void zgcDoesAsPredicted(String flags) {
        assumeTrue(Jdk.VERSION == 21 || !flags.contains("ZGenerational"), "only JDK 21 has two ZGCs");
        try (Host host = start(flags + " -XX:-ZProactive")) {
            checkConcurrentGcs(host);
            assertThat(checked).contains("weak discovery-off kept", "soft soft-policy kept");
            checkLadder(host, "lru-max");
            checkNoYoungSpan(host);
        }
    }

    /** The young generation and its survivor spaces are large, so that no GC comes unasked and none promotes. */
    private static Host start(String flags) {
        return Fork.main(GraphHost.class)
                .flags("-Xms512m", "-Xmx" + MAX_HEAP_MB + "m", "-XX:SurvivorRatio=2", "-XX:MetaspaceSize=128m")
                .flags("-XX:SoftRefLRUPolicyMSPerMB=" + MS_PER_MB, "--add-opens=java.base/java.lang.ref=ALL-UNNAMED")
                .flags(flags.split(" ", -1))
                .options("threads=2")
                .start();
    }

    /** The second GC of each graph finds what the first has left in the finalizer queue. */
    private void checkFullGcs(Host host, String variant) {
        for (int seed = 0; seed < SEEDS; seed++) {
            check(host, "young " + seed + variant, "full", 2, String::equals);
            check(host, "generations " + (3000 + seed) + variant, "full", 1, String::equals);
            check(host, "old " + (1000 + seed) + variant, "full", 1, String::equals);
        }
        assertThat(checked)
                .contains(
                        "soft discovered cleared",
                        "weak discovered cleared",
                        "weak referent-alive kept",
                        "weak not-active inactive",
                        "final discovered finalized",
                        "final not-active inactive",
                        "phantom discovered kept",
                        "phantom discovered cleared");
    }

    /**
     * These collectors mark from finalizers and from roots at the same time. Where both lead to one reference, the order
     * decides, and they may keep more than they must. Elsewhere they are exact.
     */
    private void checkConcurrentGcs(Host host) {
        checkFullGcs(host, " untangled");
        Set<String> dead = Set.of("cleared", "finalized");
        for (int seed = 0; seed < SEEDS; seed++) {
            check(
                    host,
                    "young " + seed,
                    "full",
                    1,
                    (predicted, real) -> predicted.equals(real)
                            || predicted.equals(UNREACHED)
                            || (dead.contains(predicted) && real.equals("kept")));
        }
    }

    private void checkYoungGcs(Host host) {
        for (int seed = 0; seed < SEEDS; seed++) {
            check(host, "generations " + (2000 + seed), "young", 1, String::equals);
        }
        assertThat(host.text("/references?span=young")).contains("no old garbage", "no promotion");
    }

    private void check(Host host, String graph, String span, int collections, BiPredicate<String, String> agrees) {
        untilUndisturbed(() -> {
            host.ask("build " + graph);
            for (int i = 1; i <= collections; i++) {
                JsonNode reply = host.json(GRAPH + "&span=" + span);
                String real = host.ask("collect " + span);
                if (real.equals("disturbed")) {
                    return false;
                }
                assertThat(disagreements(reply, pairs(real), agrees))
                        .as("graph %s, %s GC %d", graph, span, i)
                        .isEmpty();
            }
            return true;
        });
    }

    private List<String> disagreements(JsonNode reply, Map<String, String> real, BiPredicate<String, String> agrees) {
        Map<String, JsonNode> predicted = new TreeMap<>();
        for (JsonNode trace : reply.get("traces")) {
            boolean isFinal = trace.get("kind").asText().equals("final");
            predicted.put(
                    isFinal
                            ? "final " + trace.get("referentHash").asText()
                            : trace.get("referenceHash").asText(),
                    trace);
            checked.add(String.join(
                    " ",
                    trace.get("kind").asText(),
                    trace.get("rule").asText(),
                    trace.get("outcome").asText()));
        }
        assertThat(real).hasSizeGreaterThan(500);
        Set<String> ids = new TreeSet<>(real.keySet());
        ids.addAll(predicted.keySet());
        List<String> disagreements = new ArrayList<>();
        for (String id : ids) {
            JsonNode trace = predicted.get(id);
            if (!agrees.test(
                    trace == null ? UNREACHED : trace.get("outcome").asText(), real.getOrDefault(id, UNREACHED))) {
                disagreements.add("the GC says " + real.get(id) + " of " + (trace == null ? id : trace));
            }
        }
        return disagreements;
    }

    /** Two rungs for each megabyte that could be free: the real limit is found to the millisecond. */
    private static void checkLadder(Host host, String softPolicy) {
        untilUndisturbed(() -> {
            host.ask("ladder " + MAX_HEAP_MB + " " + MS_PER_MB);
            JsonNode reply = host.json("/references?class=fixture.refs.GraphHost$Rung");
            String left = host.ask("rungs");
            if (left.equals("disturbed")) {
                return false;
            }
            assertThat(reply.at("/gc/softPolicy/name").asText()).isEqualTo(softPolicy);
            assertThat(reply.at("/referents/0/references").asLong()).isEqualTo(2 * MAX_HEAP_MB);
            assertThat(reply.at("/referents/0/kept").asText()).isEqualTo(left);
            return true;
        });
    }

    /** A GC that comes between question and collection spoils the round. */
    private static void untilUndisturbed(BooleanSupplier round) {
        for (int attempt = 1; !round.getAsBoolean(); attempt++) {
            assertThat(attempt).as("rounds with a GC that nobody asked for").isLessThan(5);
        }
    }

    private static void checkNoYoungSpan(Host host) {
        Client.Response refusal = host.client().get("/references?span=young");
        assertThat(refusal.status()).isEqualTo(400);
        assertThat(refusal.text()).contains("span=young cannot be predicted", "use span=full");
    }

    /** Reads {@code a=1,b=2}. */
    static Map<String, String> pairs(String line) {
        Map<String, String> pairs = new TreeMap<>();
        for (String pair : line.isEmpty() ? new String[0] : line.split(",", -1)) {
            pairs.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
        return pairs;
    }
}
