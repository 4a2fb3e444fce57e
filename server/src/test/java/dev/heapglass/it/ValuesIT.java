package dev.heapglass.it;

import static fixture.leaks.Secrets.NUMBER;
import static fixture.leaks.Secrets.WORD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.leaks.Secrets;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValuesIT {
    private static final String TOKEN = "a-token-for-this-test-alone";

    private static final String[] GIVEAWAYS = {
        WORD,
        "hunter2",
        Long.toString(NUMBER),
        Long.toHexString(NUMBER),
        Integer.toString(WORD.hashCode()),
        Integer.toHexString(WORD.hashCode())
    };

    @Test
    void byDefaultNoEndpointShowsASecret() throws IOException {
        try (Host host = Fork.main(Secrets.class)
                .flags("-Xmx128m")
                .options("cards=fixture.leaks")
                .start()) {
            host.await("ready");
            Client client = host.client();
            List<String> replies = new ArrayList<>();
            JsonNode endpoints = client.json("/").get("endpoints");
            assertThat(endpoints.findValuesAsText("path")).contains("/waste", "/objects/{id}", "/flame", "/cards");
            for (JsonNode endpoint : endpoints) {
                String target = endpoint.get("example").asText().replaceAll("seconds=\\d+", "seconds=1");
                for (Client asker : List.of(client, client.acceptingJson())) {
                    Client.Response response = switch (endpoint.get("method").asText()) {
                        case "POST" -> asker.post(target, client.text("/histogram"));
                        case "DELETE" -> asker.delete(target);
                        default -> asker.get(target);
                    };
                    assertThat(response.status())
                            .as("%s: %s", target, response.text())
                            .isLessThan(500);
                    replies.add(response.headers() + response.text());
                }
            }
            List<String> targets = new ArrayList<>(List.of("/waste?top=1000", "/loaders?top=1000", "/flame?top=10000"));
            targets.add("/objects/" + client.json(targets.get(0)).at("/strings/groups/0/example/id"));
            for (String name : List.of("Account", "OnThread", "Local", "Soft")) {
                targets.add("/objects/" + idOf(client, name));
                targets.add("/paths?class=" + Client.encode(Secrets.class.getName() + "$" + name));
            }
            for (String target : targets) {
                replies.add(client.text(target) + client.json(target));
            }
            byte[] profile = client.get("/flame?format=pprof").ok().bytes();
            replies.add(new String(new GZIPInputStream(new ByteArrayInputStream(profile)).readAllBytes(), UTF_8));
            replies.addAll(host.stderr());
            assertThat(replies).allSatisfy(reply -> assertThat(reply).doesNotContain(GIVEAWAYS));

            for (String target : List.of("/waste?values=true", "/objects/" + idOf(client, "Soft") + "?values=true")) {
                Client.Response refused = client.get(target);
                assertThat(refused.status()).isEqualTo(403);
                assertThat(refused.text()).contains("start the agent with values=true and tokenFile=FILE");
            }
        }
    }

    @Test
    @Tag("jdks")
    void withTheOptionValuesAreReadAlongEveryKindOfPathUntilItChanges(@TempDir Path directory) throws IOException {
        Path token = Files.writeString(directory.resolve("token"), TOKEN);
        try (Host host = Fork.main(Secrets.class)
                .flags("-Xmx128m")
                .options("values=true,tokenFile=" + token)
                .start()) {
            host.await("ready");
            Client client = host.client().withToken(TOKEN);
            JsonNode waste = client.json("/waste");
            assertThat(waste.at("/strings/groups/0/content/object/value").asText())
                    .isEqualTo(WORD);
            assertThat(waste.at("/arrays/groups/0/content/object/value").asText())
                    .isEqualTo(WORD);

            String account = "/objects/" + idOf(client, "Account");
            assertThat(fields(client.json(account)))
                    .isEqualTo(Map.of(
                            "password",
                            WORD,
                            "pin",
                            WORD,
                            "card",
                            Long.toString(NUMBER),
                            "boxed",
                            Long.toString(NUMBER),
                            "unit",
                            "DAYS",
                            "digits",
                            "4, 1",
                            "self",
                            "null"));
            assertThat(client.text(account)).contains('"' + WORD + '"', "{4, 1}");
            assertThat(client.text(account + "?values=false")).doesNotContain(GIVEAWAYS);
            assertThat(host.client().get(account).status()).isEqualTo(401);
            for (String name : List.of("OnThread", "Local", "Soft", "Inner", "Last")) {
                assertThat(fields(client.json("/objects/" + idOf(client, name))))
                        .as(name)
                        .isEqualTo(Map.of("secret", WORD));
            }
            assertConstantsAndStaticsAreRead(client);

            host.ask("change");
            assertThat(client.text("/objects/" + idOf(client, "Inner")))
                    .contains("the path has changed: .swapped of class fixture.leaks.Secrets held a"
                            + " fixture.leaks.Secrets$Box and now holds a fixture.leaks.Secrets$Bits")
                    .doesNotContain(GIVEAWAYS);
            assertThat(client.text("/objects/" + idOf(client, "Last"))).contains("now holds an array of another size");
            assertThat(client.json("/waste")
                            .at("/arrays/groups/0/content/state")
                            .asText())
                    .isEqualTo("changed");

            assertARestlessPathIsReadRightOrNotAtAll(host, client);
        }
    }

    private static void assertConstantsAndStaticsAreRead(Client client) {
        JsonNode mirror = client.json(
                "/objects/" + client.json("/objects/" + idOf(client, "Inner")).at("/path/steps/0/id") + "?top=100");
        assertThat(fields(mirror)).containsEntry("NUMBER", Long.toString(NUMBER));
        JsonNode constants = mirror.get("fields")
                .valueStream()
                .filter(field -> field.get("edge").asText().equals("<constants>"))
                .findFirst()
                .orElseThrow();
        assertThat(fields(client.json("/objects/" + constants.get("id") + "?top=100")))
                .containsValue("keeper");
    }

    private static void assertARestlessPathIsReadRightOrNotAtAll(Host host, Client client) {
        String target = "/objects/" + idOf(client, "Restless");
        host.ask("fidget");
        Set<String> states = new HashSet<>();
        List<JsonNode> replies = new ArrayList<>();
        Jdk.await("both outcomes are seen", () -> {
            for (int i = 0; i < 50; i++) {
                JsonNode reply = client.json(target);
                states.add(reply.at("/values/state").asText());
                replies.add(reply);
            }
            return states.size() > 1;
        });
        assertThat(states).containsExactlyInAnyOrder("read", "changed");
        assertThat(replies).allSatisfy(reply -> assertThat(fields(reply)).isIn(Map.of(), Map.of("secret", WORD)));
    }

    private static long idOf(Client client, String nestedClass) {
        String name = Client.encode(Secrets.class.getName() + "$" + nestedClass);
        return client.json("/dominators?class=" + name)
                .requiredAt("/objects/0/id")
                .asLong();
    }

    private static Map<String, String> fields(JsonNode reply) {
        Map<String, String> valueByName = new HashMap<>();
        reply.requiredAt("/values/fields")
                .forEach(field -> valueByName.put(
                        field.get("name").asText(), field.get("value").asText()));
        return valueByName;
    }
}
