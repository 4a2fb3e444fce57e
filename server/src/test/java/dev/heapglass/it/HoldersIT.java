package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.graph.Holdings;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jdks")
class HoldersIT {
    private static final String HOLDINGS = Holdings.class.getName();

    private static Host host;

    @BeforeAll
    static void start() {
        host = Fork.main(Holdings.class)
                .flags("-Xmx256m", "-XX:SoftRefLRUPolicyMSPerMB=100000")
                .start();
        host.await("ready");
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    private static String nested(String name) {
        return Client.encode(HOLDINGS + "$" + name);
    }

    private static JsonNode only(String name) {
        JsonNode objects = host.json("/dominators?class=" + nested(name)).get("objects");
        assertThat(objects).hasSize(1);
        return objects.get(0);
    }

    @Test
    void pathsFoldEveryKindOfCollectionAndPutStrongOnesFirst() {
        List<String> rows = host.json("/paths?top=20&class=" + nested("Item"))
                .get("paths")
                .valueStream()
                .map(row -> row.get("instances") + " " + row.at("/path/hold").asText() + " "
                        + row.at("/path/expression").asText().replace(HOLDINGS, ""))
                .toList();

        assertThat(rows)
                .containsExactly(
                        "900 strong .HASH_MAP[value]",
                        "800 strong .LINKED_MAP[value]",
                        "700 strong .TREE_MAP[value]",
                        "600 strong .SKIP_LIST[value]",
                        "500 strong .SET[element]",
                        "400 strong .LINKED_LIST[element]",
                        "300 strong .QUEUE[element]",
                        "200 strong .DEQUE[element]",
                        "100 strong thread \"main\".threadLocals[.PER_THREAD][element]",
                        "1000 soft .SOFT<referent>[element]");
    }

    @Test
    void aChainIsOneStep() {
        assertThat(host.text("/paths?class=" + nested("Link")).replaceAll(" +id \\d+", ""))
                .startsWith("""
                        fixture.graph.Holdings$Link: 5,000 instances, 78.1 KB, on 2 paths

                        100.0%  78.1 KB in 4,999 instances
                          class fixture.graph.Holdings (root: never unloaded)
                            .CHAIN -> fixture.graph.Holdings$Link
                            .next* -> 4,999 x fixture.graph.Holdings$Link
                        """);
    }

    @Test
    void anObjectRetainsWhatOnlyItHoldsStrongly() {
        JsonNode pair = only("Pair");
        JsonNode below = host.json("/dominators?under=" + pair.get("id")).get("objects");
        JsonNode object = host.json("/objects/" + pair.get("id"));
        JsonNode shared = host.json("/objects/" + object.at("/fields/0/id"));

        assertThat(pair.get("retainedBytes").asLong())
                .isEqualTo(pair.get("shallowBytes").asLong() + 16 + 8000);
        assertThat(below.findValuesAsText("heldBy")).containsExactly(HOLDINGS + ".PAIR.own");
        assertThat(object.get("fields").findValuesAsText("edge")).containsExactly(".shared", ".own");
        assertThat(shared.get("referrers").findValuesAsText("edge"))
                .containsExactlyInAnyOrder(".shared", ".SHARES_WITH_PAIR");
        assertThat(shared.at("/dominator/description").asText()).isEqualTo("class " + HOLDINGS);
    }

    @Test
    void theTopOfTheTreeAddsUpToTheWalkAndLeavesTheAgentOut() {
        JsonNode top = host.json("/dominators?top=10000&fresh=true");

        assertThat(top.get("objects")
                        .valueStream()
                        .mapToLong(row -> row.get("retainedBytes").asLong())
                        .sum())
                .isEqualTo(top.at("/walk/bytes").asLong());
        assertThat(top.toString()).doesNotContain("heapglass-", "dev.heapglass.lib", "dev.heapglass.api");
    }

    @Test
    void noReplyHasAValue() {
        JsonNode item = host.json("/dominators?top=1&class=" + nested("Item")).at("/objects/0");
        JsonNode string = host.json("/objects/" + item.get("id")).at("/fields/0");

        assertThat(string.get("class").asText()).isEqualTo("java.lang.String");
        for (String target :
                List.of("/objects/" + string.get("id"), "/paths?class=*&top=500", "/dominators?class=*&top=500")) {
            assertThat(host.text(target) + host.json(target)).doesNotContain(Holdings.SECRET);
        }
    }

    @Test
    void idsLastUntilTheNextGraphAndThenSaySo() {
        JsonNode id = only("Shop").get("id");
        assertThat(only("Shop").get("id")).isEqualTo(id);
        assertThat(host.text("/objects/" + id)).containsPattern("Graph of [\\d,]+ objects, .* s old");

        host.text("/suspects");
        Client.Response expired = host.client().get("/objects/" + id);

        assertThat(expired.status()).isEqualTo(410);
        assertThat(expired.text()).contains("the id " + id + " has expired");
        assertThat(host.client().get("/dominators?under=999999999999").status()).isEqualTo(404);
        assertThat(host.client().get("/objects/0x1f").status()).isEqualTo(400);
    }

    @Test
    void growthIsPutDownToTheFieldThatGainedEntries() {
        assertThat(host.json("/suspects").get("suspects"))
                .as("a soft cache is no suspect")
                .isEmpty();
        assertThat(host.client().post("/snapshots?name=before").status()).isEqualTo(201);
        host.ask("grow");

        JsonNode diff = host.json("/diff?from=before");
        JsonNode suspects = host.json("/suspects").get("suspects");

        assertThat(diff.at("/classes")
                        .valueStream()
                        .filter(row -> row.get("name").asText().endsWith("$Order")))
                .singleElement()
                .satisfies(row -> assertThat(row.get("instances").asLong()).isEqualTo(20_000));
        assertThat(diff.at("/holders/0/name").asText()).isEqualTo(HOLDINGS + "$Shop.orders");
        assertThat(diff.at("/holders/0/instances").asLong()).isBetween(40_000L, 40_010L);
        assertThat(diff.at("/holders/1/bytes").asLong()).isLessThan(200_000);
        assertThat(suspects.findValuesAsText("holder")).containsExactly(HOLDINGS + "$Shop.orders");
        assertThat(suspects.at("/0/verdict").asText()).isEqualTo("growing");
        assertThat(suspects.at("/0/growthBytes").asLong())
                .isCloseTo(diff.at("/holders/0/bytes").asLong(), within(1024L));
        host.client().delete("/snapshots/before").ok();
    }

    @Test
    void snapshotsAreBoundedAndNeverReplacedUnasked() {
        Client client = host.client();
        List<String> names = IntStream.range(0, 16).mapToObj(i -> "n" + i).toList();
        client.post("/snapshots?fresh=false&name=n0").ok();
        assertThat(client.post("/snapshots?name=n0").text()).contains("already a snapshot named 'n0'");
        names.stream()
                .skip(1)
                .forEach(name ->
                        client.post("/snapshots?fresh=false&name=" + name).ok());

        assertThat(client.post("/snapshots").status()).isEqualTo(409);
        assertThat(client.json("/snapshots").findValuesAsText("name")).isEqualTo(names);
        assertThat(client.json("/diff?from=n0&to=n1").get("classes")).isEmpty();
        assertThat(client.get("/diff?from=typo").text()).contains("no snapshot named 'typo'; there are: n0, n1");
        assertThat(client.post("/snapshots?name=a%2Fb").status()).isEqualTo(400);
        names.forEach(name -> client.delete("/snapshots/" + name).ok());
    }

    @Test
    void aGraphIsNeverFreedUnderItsReaders() {
        Client client = host.client();
        for (int round = 0; round < 5; round++) {
            host.text("/dominators");
            List<CompletableFuture<Client.Response>> readers = IntStream.range(0, 4)
                    .mapToObj(i -> client.getAsync("/dominators?class=*&top=2000"))
                    .toList();
            readers.get(0).join();
            client.delete("/graph").ok();
            readers.forEach(reader -> reader.join().ok());
        }
    }

    @Test
    void aGraphThatCannotFitIsRefusedWithWhatItNeeds() {
        try (Host small = Fork.main(Holdings.class)
                .flags("-Xmx256m")
                .options("maxMemory=6m")
                .start()) {
            small.await("ready");
            Client.Response refused = small.client().get("/suspects");

            assertThat(refused.status()).isEqualTo(503);
            assertThat(refused.text())
                    .containsPattern("needs [\\d.]+ MB to [\\d.]+ MB outside the heap, and maxMemory is 6.0 MB");
        }
    }
}
