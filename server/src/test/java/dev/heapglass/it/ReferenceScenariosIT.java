package dev.heapglass.it;

import static dev.heapglass.it.ReferenceOracleIT.pairs;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.refs.Scenarios;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The behaviour that the JDK's own tests demand of references, each step predicted first and then carried out. */
@Tag("jdks")
class ReferenceScenariosIT {
    private static final String OURS = "/references?trace=10000&class=fixture.refs.Scenarios*";
    private static final String CLEARED = "cleared discovered";
    private static final String ALIVE = "kept referent-alive";
    private static final String FINALIZER = "java.lang.ref.Finalizer";
    private static final String ITEM = Scenarios.Item.class.getName();
    private static final String MORTAL = Scenarios.Mortal.class.getName();

    private static Host host;

    /** Under Serial, a young GC that comes unasked leaves the soft policy alone; the large eden makes it rare. */
    @BeforeAll
    static void start() {
        host = Fork.main(Scenarios.class)
                .flags("-XX:+UseSerialGC", "-Xms256m", "-Xmx256m", "-Xmn160m", "-XX:MetaspaceSize=128m")
                .flags("-XX:SoftRefLRUPolicyMSPerMB=0", "--add-opens=java.base/java.lang.ref=ALL-UNNAMED")
                .start();
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @BeforeEach
    void reset() {
        host.ask("reset");
    }

    /** Outcome and rule for each named reference that has a referent. */
    private static Map<String, String> predict(String whatIf) {
        Map<String, String> byHash = new HashMap<>();
        for (JsonNode trace : host.json(OURS + whatIf).get("traces")) {
            if (!trace.get("referentClass").isNull()) {
                byHash.put(trace.get("referenceHash").asText(), words(trace, "outcome", "rule"));
            }
        }
        Map<String, String> byName = new TreeMap<>(pairs(host.ask("hashes")));
        byName.replaceAll((name, hash) -> byHash.get(hash));
        byName.values().removeIf(verdict -> verdict == null);
        return byName;
    }

    /** Predicts, has the host collect, and checks the one against the other. */
    private static Map<String, String> predictAnd(String collect, String whatIf) {
        Map<String, String> predicted = predict(whatIf);
        host.ask(collect);
        pairs(host.ask("referents"))
                .forEach((name, real) -> assertThat(real)
                        .as(name)
                        .isEqualTo(predicted.getOrDefault(name, "").startsWith("kept") ? "set" : "cleared"));
        return predicted;
    }

    private static Map<String, String> predictAndCollect() {
        return predictAnd("gc", "");
    }

    private static List<String> rows(JsonNode reply) {
        return reply.get("rows")
                .valueStream()
                .map(row -> words(row, "count", "kind", "state", "outcome", "rule", "referenceClass", "referentClass"))
                .toList();
    }

    private static String words(JsonNode node, String... keys) {
        return String.join(
                " ", List.of(keys).stream().map(key -> node.get(key).asText()).toList());
    }

    private static String held(JsonNode reply, String by) {
        return reply.get("heldOnly")
                .valueStream()
                .filter(row -> row.get("by").asText().equals(by))
                .map(row -> words(row, "objects", "bytes"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void weakReferencesGoBeforeFinalizationAndPhantomsAfter() {
        host.ask("finalizable");
        assertThat(rows(host.json(OURS))).contains("1 final active finalized discovered " + FINALIZER + " " + MORTAL);
        assertThat(predictAndCollect())
                .isEqualTo(Map.of(
                        "weak",
                        CLEARED,
                        "weakWithoutQueue",
                        CLEARED,
                        "phantom",
                        "kept discovered",
                        "phantomOfChild",
                        "kept discovered"));
        assertThat(host.ask("finalized")).isEqualTo("1");
        assertThat(predictAndCollect()).isEqualTo(Map.of("phantom", CLEARED, "phantomOfChild", CLEARED));
        assertThat(host.ask("dequeue")).isEqualTo("phantom,phantomOfChild,weak");
    }

    @Test
    void aPhantomLetsGoOfItsReferentWhereJdk7KeptIt() {
        host.ask("phantomPair");
        assertThat(predictAndCollect()).isEqualTo(Map.of("outer", ALIVE, "inner", ALIVE));
        host.ask("unroot");
        assertThat(predict("&rules=jdk7")).isEqualTo(Map.of("outer", "kept discovered", "inner", ALIVE));
        assertThat(predictAndCollect()).isEqualTo(Map.of("outer", CLEARED, "inner", ALIVE));
        assertThat(host.ask("dequeue")).isEqualTo("outer");
        host.ask("unroot");
        assertThat(predictAndCollect()).isEqualTo(Map.of("inner", CLEARED));
        assertThat(host.ask("dequeue")).isEqualTo("inner");
    }

    @Test
    void aReferenceEnqueuedByHandIsClearedAndThenInactive() {
        String touchy = "/references?class=*Touchy";
        String row = "1 soft %s inactive not-active fixture.refs.Scenarios$Touchy null";
        host.ask("eachKindRooted");
        assertThat(host.ask("enqueue")).isEqualTo("phantom=true,soft=true,weak=true");
        assertThat(rows(host.json(touchy))).containsExactly(row.formatted("enqueued"));
        assertThat(host.ask("dequeue")).isEqualTo("phantom,soft,weak");
        assertThat(rows(host.json(touchy))).containsExactly(row.formatted("inactive"));
    }

    @Test
    void aReferenceThatTheGcEnqueuedCannotBeEnqueuedAgain() {
        host.ask("eachKindDead");
        assertThat(predictAnd("exhaust", "&softPolicy=always-clear"))
                .isEqualTo(Map.of("soft", CLEARED, "weak", CLEARED, "phantom", CLEARED));
        host.ask("gc");
        assertThat(host.ask("enqueue")).isEqualTo("phantom=false,soft=false,weak=false");
    }

    @Test
    void everyDeadReferenceArrivesOnceWhoeverEnqueuesIt() {
        host.ask("halfByHand");
        assertThat(predictAndCollect()).containsEntry("weak999", ALIVE).containsEntry("weak997", CLEARED);
        assertThat(host.ask("dequeue").split(",", -1))
                .hasSize(999)
                .doesNotHaveDuplicates()
                .doesNotContain("weak999");
    }

    @Test
    void aReferenceRefersToItsReferentUntilItIsCleared() {
        host.ask("eachKindRooted");
        assertThat(predictAndCollect()).isEqualTo(Map.of("soft", ALIVE, "weak", ALIVE, "phantom", ALIVE));
        host.ask("clear");
        assertThat(predictAndCollect()).isEmpty();
        assertThat(host.ask("dequeue")).isEmpty();
    }

    @Test
    void aSoftReferenceIsJudgedByTheClockOfTheGcBefore() {
        host.ask("softPair");
        assertThat(predictAndCollect()).isEqualTo(Map.of("used", "kept soft-policy", "idle", "kept soft-policy"));
        host.ask("use");
        assertThat(predict("&msPerMb=1000000&softPolicy=lru-current")).containsEntry("idle", "kept soft-policy");
        assertThat(predictAndCollect()).isEqualTo(Map.of("used", "kept soft-policy", "idle", CLEARED));
    }

    @Test
    void useDoesNotPinASoftReferentAndNoneIsLeftWhenMemoryRunsOut() {
        assertThat(host.ask("softBlocks")).isEqualTo("done");
        assertThat(pairs(host.ask("referents"))).containsValue("cleared");
        host.ask("reset");
        host.ask("softCache");
        long freed = Long.parseLong(held(host.json(OURS + "&softPolicy=always-clear"), "soft-cleared")
                .split(" ", -1)[1]);
        assertThat(freed).isBetween(64L * (128 << 10), 80L * (128 << 10));
        Map<String, String> predicted = predictAnd("exhaust", "&softPolicy=always-clear");
        assertThat(predicted).hasSize(64);
        assertThat(Set.copyOf(predicted.values())).containsExactly(CLEARED);
    }

    @Test
    void aBacklogIsShownWithItsBytesAndTheFinalizerThatBlocksIt() {
        String theirs = "2000 " + 1000 * (16 + 1024);
        host.ask("backlog");
        assertThat(held(host.json(OURS), "finalizer-next")).isEqualTo(theirs);
        host.ask("gc");
        JsonNode reply = host.json(OURS);
        assertThat(held(reply, "finalizer-queued")).isEqualTo(theirs);
        assertThat(rows(reply)).containsExactly("1000 final enqueued inactive not-active " + FINALIZER + " " + MORTAL);
        assertThat(host.text(OURS))
                .contains("The finalizer queue holds 1,000; its thread is WAITING in a finalize method:")
                .contains("RealGc$Blocker.finalize");
    }

    @Test
    void aTraceNamesEachTestOnTheWay() {
        host.ask("behindFinalizer");
        assertThat(host.text("/references?class=" + ITEM).replaceAll("@\\p{XDigit}+", "@1"))
                .endsWith("""
                        count  kind  state   outcome  rule           reference -> referent
                            1  weak  active  kept     discovery-off  java.lang.ref.WeakReference -> fixture.refs.Scenarios$Item

                        java.lang.ref.WeakReference@1 -> fixture.refs.Scenarios$Item@1
                            kept by discovery-off: the GC meets it while it keeps dead objects alive, and takes it for a strong one
                        """);
        assertThat(host.json("/references?class=" + MORTAL).at("/traces/0/passed"))
                .hasToString("[\"discovery-off\",\"not-active\",\"outside-span\",\"referent-alive\","
                        + "\"already-discovered\",\"no-list\"]");
    }

    @Test
    void theReferencesInsideTheLibraryAreClassified() {
        host.ask("library");
        assertThat(rows(host.json("/references")))
                .contains(
                        "1 weak active cleared discovered java.util.WeakHashMap$Entry " + ITEM,
                        "1 weak active cleared discovered java.lang.ThreadLocal$ThreadLocalMap$Entry"
                                + " fixture.refs.Scenarios$Local",
                        "1 phantom active cleared discovered jdk.internal.ref.CleanerImpl$PhantomCleanableRef " + ITEM)
                .anyMatch(row -> row.endsWith("phantom active cleared discovered "
                        + (Jdk.VERSION < 26 ? "jdk.internal.ref.Cleaner" : "java.nio.BufferCleaner$PhantomCleaner")
                        + " java.nio.DirectByteBuffer"))
                .noneMatch(row -> row.split(" ", -1)[5].startsWith("dev.heapglass."));
    }

    @Test
    void askingChangesNothing() {
        host.ask("eachKindDead");
        host.ask("softPair");
        host.ask("gc");
        String timestamps = host.ask("timestamps");
        Map<String, String> first = predict("");
        for (String whatIf : List.of("&softPolicy=always-clear", "&span=young", "&rules=jdk7", "&discovery=referent")) {
            assertThat(predict(whatIf)).hasSize(5);
        }
        host.text("/histogram");
        assertThat(host.ask("timestamps")).isEqualTo(timestamps);
        assertThat(host.ask("dequeue")).isEmpty();
        assertThat(predictAndCollect()).isEqualTo(first);
        assertThat(pairs(host.ask("referents"))).doesNotContainValue("set");
    }

    @Test
    void anArrayOfInstancesGivesTwoExactRowsWithoutAModule() {
        host.ask("array");
        assertThat(host.text("/histogram"))
                .containsPattern("(?m) 1024 +16384  \\Q" + ITEM + "\\E$")
                .containsPattern("(?m) 1 +4112  \\Q[L" + ITEM + ";\\E$")
                .contains("java.lang.Class (java.base", "java.lang.String (java.base", "java.lang.Object (java.base");
    }

    @Test
    void aBadWhatIfIsRefusedWithTheFix() {
        Map.of(
                        "softPolicy=never", "lru-max|lru-current|always-clear",
                        "msPerMb=-1", "0 or more",
                        "span=old", "full|young",
                        "trace=10001", "from 0 to 10000")
                .forEach((query, fix) -> {
                    Client.Response refusal = host.client().get("/references?" + query);
                    assertThat(refusal.status()).isEqualTo(400);
                    assertThat(refusal.text()).contains(fix);
                });
    }
}
