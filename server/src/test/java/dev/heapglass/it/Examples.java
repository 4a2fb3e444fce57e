package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** Runs the index's own examples, so that a new endpoint is covered too. Each must have exactly its status. */
final class Examples {
    private Examples() {}

    /** {@code underG1} tells whether the host's collector is G1, without which {@code /cards} is refused. */
    static void askAll(Host host, boolean underG1) {
        Client client = host.client();
        List<String> deletions = new ArrayList<>();
        JsonNode endpoints = host.json("/").get("endpoints");
        assertThat(endpoints).hasSizeGreaterThan(20);
        for (JsonNode endpoint : endpoints) {
            String target = endpoint.get("example").asText().replaceAll("seconds=\\d+", "seconds=1");
            switch (endpoint.get("method").asText() + " " + endpoint.get("path").asText()) {
                case "POST /histogram/compare" -> expect(200, target, client.post(target, host.text("/histogram")));
                case "POST /snapshots" -> expect(201, target, client.post(target));
                case "GET /cards" -> expect(underG1 ? 200 : 400, target, client.get(target));
                case "GET /objects/{id}" -> {
                    // The example's id is of a graph that may be gone.
                    String id =
                            host.json("/dominators?top=1").at("/objects/0/id").asText();
                    expect(200, target, client.get("/objects/" + id));
                }
                default -> {
                    if (endpoint.get("method").asText().equals("DELETE")) {
                        deletions.add(target);
                    } else {
                        expect(200, target, client.get(target));
                    }
                }
            }
        }
        deletions.forEach(target -> expect(200, target, client.delete(target)));
    }

    private static void expect(int status, String target, Client.Response response) {
        assertThat(response.status()).as(() -> target + ": " + response.text()).isEqualTo(status);
    }
}
