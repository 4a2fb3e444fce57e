package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.page.Names;
import fixture.serve.Idle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real tools read what we write, hostile names included. */
@Tag("fleet")
class FleetIT {
    private static final String TOKEN = "0123456789abcdef0123456789abcdef";

    private static Host named;

    @TempDir
    Path directory;

    @BeforeAll
    static void start() {
        named = Fork.main(Names.class).flags("-Xmx256m").args("0").start();
        named.await("ready");
        named.text("/histogram?top=1");
        named.text("/references");
    }

    @AfterAll
    static void stop() {
        named.close();
    }

    @Test
    void promtoolAcceptsTheMetrics() throws IOException {
        Path metrics = Files.writeString(directory.resolve("metrics"), named.text("/metrics?top=200"));
        Jdk.Result result = Jdk.run("sh", "-c", "promtool check metrics < \"$0\"", metrics.toString());
        assertThat(result).isEqualTo(new Jdk.Result(0, "", ""));
    }

    @Test
    void promtoolAcceptsTheDocumentedAlerts() throws IOException {
        String docs = Files.readString(Jdk.TEST_CLASSES.resolve("../../../docs/monitoring.md"));
        int start = docs.indexOf("groups:");
        Path rules =
                Files.writeString(directory.resolve("rules.yml"), docs.substring(start, docs.indexOf("```", start)));
        assertThat(Jdk.run("promtool", "check", "rules", rules.toString()).ok()).contains("SUCCESS");
    }

    @Test
    void prometheusScrapesTwoAgentsAndAnswersAcrossBoth() throws IOException {
        Path tokenFile = Files.writeString(directory.resolve("token"), TOKEN + "\n");
        try (Host guarded =
                Fork.main(Idle.class).options("tokenFile=" + tokenFile).start()) {
            long guardedBytes = guarded.client()
                    .withToken(TOKEN)
                    .json("/histogram?top=1")
                    .at("/total/bytes")
                    .asLong();
            long namedBytes = named.json("/histogram?top=1").at("/total/bytes").asLong();
            Path config = Files.writeString(directory.resolve("prometheus.yml"), """
                    scrape_configs:
                      - job_name: heapglass
                        scrape_interval: 1s
                        authorization: {credentials_file: '%s'}
                        static_configs: [{targets: ['127.0.0.1:%d', '127.0.0.1:%d']}]
                    """.formatted(
                            tokenFile, named.client().port(), guarded.client().port()));
            try (Host prometheus = new Host(
                    List.of(
                            "prometheus",
                            "--config.file=" + config,
                            "--storage.tsdb.path=" + directory.resolve("data"),
                            "--web.listen-address=127.0.0.1:0"),
                    Map.of())) {
                String address = prometheus.awaitError("\"Listening on\"").replaceFirst(".*address=(\\S+).*", "$1");
                Client api = new Client("http://" + address).acceptingJson();
                Jdk.await("Prometheus is ready", () -> api.get("/-/ready").status() == 200);
                Jdk.await(
                        "both are scraped",
                        () -> query(api, "count(heapglass_live_bytes)")
                                        .at("/0/value/1")
                                        .asInt()
                                == 2);

                assertThat(query(api, "sum(heapglass_live_bytes)")
                                .at("/0/value/1")
                                .asLong())
                        .isEqualTo(guardedBytes + namedBytes);
                JsonNode largest = query(api, "topk(1, heapglass_class_bytes)").get(0);
                assertThat(largest.at("/metric/class").asText())
                        .isEqualTo("[L" + Names.CLASS.replace("\n", "\\n") + ";");
                assertThat(largest.at("/value/1").asLong()).isEqualTo(2 * 16 + 4 * 4_250_000);
                assertThat(query(api, "heapglass_forged")).isEmpty();
            }
        }
    }

    private static JsonNode query(Client api, String expression) {
        return api.get("/api/v1/query?query=" + Client.encode(expression))
                .ok()
                .json()
                .at("/data/result");
    }

    @Test
    void pprofReadsTheProfileWithOurTotal() throws IOException {
        Path profile = Files.write(
                directory.resolve("heap.pb.gz"),
                named.client().get("/flame?format=pprof").ok().bytes());
        long bytes = named.json("/graph").at("/graph/bytes").asLong();
        assertThat(Jdk.run("go", "tool", "pprof", "-top", "-unit=B", profile.toString())
                        .ok())
                .contains(" of " + bytes + "B total", "<img src=x onerror=alert(1)>");
    }
}
