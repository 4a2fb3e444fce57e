package dev.heapglass.it;

import static dev.heapglass.it.CardHosts.RECORDED;
import static dev.heapglass.it.CardHosts.call;
import static dev.heapglass.it.CardHosts.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.cards.Runner;
import fixture.cards.recorded.Spinner;
import fixture.cards.recorded.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code /cards} as a user meets it. */
class CardsIT {
    @Test
    @Tag("jdks")
    void theReplySaysWhoseBarrierItModels() {
        try (Host host =
                CardHosts.runner().options("cards=fixture.cards.recorded").start()) {
            assertThat(host.text("/cards")).contains("This is the barrier of JDK 17 to 25.");
            assertThat(host.json("/cards").get("model").asText().contains("This JVM's G1 has no queue"))
                    .isEqualTo(Jdk.VERSION >= 26);
        }
    }

    private static final String SPINNER = Spinner.class.getName();

    @Test
    void oneRequestNamesTheSampleAppsHotStoreFirst() throws IOException {
        Path source = Jdk.SAMPLE_APP_JAR.getParent().resolveSibling("src/main/java/sample/shop/HeatMap.java");
        List<String> lines = Files.readAllLines(source);
        int line = IntStream.range(0, lines.size())
                        .filter(index -> lines.get(index).endsWith("// the hot store"))
                        .findFirst()
                        .orElseThrow()
                + 1;
        try (Host host = Fork.jar(Jdk.SAMPLE_APP_JAR)
                .flags("-XX:+UseG1GC", "-Xmx256m", "-Dsample.port=0")
                .start()) {
            host.await("listening");
            String text = host.text("/cards?seconds=2");
            assertThat(text).startsWith("Simulated").contains("Unsafe", "VarHandle");
            assertThat(text.lines().filter(row -> row.contains(".java:")).findFirst())
                    .hasValueSatisfying(row -> assertThat(row).contains("HeatMap.record(HeatMap.java:" + line + ")"));

            JsonNode cards = host.json("/cards");
            long sum = cards.get("enqueued").asLong() + cards.get("dropped").asLong();
            for (String filter : List.of("sameRegion", "nullValue", "youngCard", "alreadyDirty")) {
                sum += cards.get("filtered").get(filter).asLong();
            }
            assertThat(sum).isEqualTo(cards.get("stores").asLong());
            assertThat(column(cards.get("regions"), "enqueued").stream()
                            .mapToLong(Long::parseLong)
                            .sum())
                    .isEqualTo(cards.get("enqueued").asLong());
            assertThat(column(cards.get("regions"), "kind")).contains("humongous", "eden");
        }
    }

    @Test
    void aLateRecordingSaysWhichLoopItMissedAndItsLogCanBeFollowedAndResumed() {
        try (Host host = CardHosts.runner().start()) {
            call(host, Spinner.class, "start");
            assertThat(host.json("/cards").get("stores").asLong()).isZero();

            try (Stream<String> stream = host.client().lines("/cards?follow&packages=" + RECORDED)) {
                Iterator<String> lines = stream.iterator();
                assertThat(lines.next()).startsWith("Simulated");
                assertThat(lines.next()).contains("barrier");
                assertThat(lines.next()).contains("sequence");
                Jdk.await(
                        "a card is streamed", () -> lines.next().matches(" *\\d+  dirtied .*spinner.*Spinner.step.*"));

                Client.Response other = host.client().get("/cards?seconds=1&packages=java.util");
                assertThat(other.status()).isEqualTo(409);
                assertThat(other.text()).contains(RECORDED);

                JsonNode shared = host.json("/cards?seconds=1");
                assertThat(shared.get("recording").asBoolean()).isTrue();
                assertThat(column(shared.get("sites"), "method")).containsExactly("step");
                assertThat(shared.at("/rewriting/missedMethods").toString()).isEqualTo("[\"" + SPINNER + ".loop\"]");
                assertThat(column(shared.get("log"), "thread")).contains("<b>\"spinner\"\n");
            }
            Jdk.await(
                    "the recording ends with its last client",
                    () -> !host.json("/cards").get("recording").asBoolean());

            long last = host.json("/cards").get("lastSequence").asLong();
            assertThat(column(host.json("/cards?log=2&since=" + (last - 5)).get("log"), "sequence"))
                    .containsExactly(String.valueOf(last - 4), String.valueOf(last - 3));
            assertThat(host.json("/cards?since=" + last).get("log")).isEmpty();
            JsonNode next = host.json("/cards?seconds=1&since=" + last);
            assertThat(next.at("/log/0/sequence").asLong()).isEqualTo(last + 1);
        }
    }

    @Test
    void recordingFromStartUpCoversTheLoopAndLogsRealPauses() {
        try (Host host = CardHosts.runner().options("cards=" + RECORDED).start()) {
            call(host, Spinner.class, "start");
            long before = host.json("/cards").get("lastSequence").asLong();
            call(host, System.class, "gc");
            JsonNode cards = host.json("/cards?since=" + before);
            assertThat(column(cards.get("log"), "event")).contains("gc");
            assertThat(column(cards.get("sites"), "method")).contains("loop", "step");
            assertThat(cards.at("/rewriting/missedMethodCount").asInt()).isZero();

            for (String bad : List.of("seconds=0", "seconds=1&packages=com/acme", "packages=java.lang", "packages=a")) {
                assertThat(host.client().get("/cards?" + bad).status()).as(bad).isEqualTo(400);
            }
        }
    }

    @Test
    void anotherCollectorIsRefusedAndTheHostRuns() {
        try (Host host = Fork.main(Runner.class)
                .flags("-XX:+UseSerialGC")
                .options("cards=" + RECORDED)
                .start()) {
            assertThat(host.awaitError("cards=")).contains("-XX:+UseG1GC");
            assertThat(call(host, Stores.class, "thousand")).isEqualTo("1000");
            Client.Response refused = host.client().get("/cards?seconds=1");
            assertThat(refused.status()).isEqualTo(400);
            assertThat(refused.text()).contains("SERIAL", "-XX:+UseG1GC");
        }
    }
}
