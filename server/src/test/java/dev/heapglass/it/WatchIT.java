package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.page.Names;
import fixture.serve.Idle;
import java.util.List;
import org.junit.jupiter.api.Test;

class WatchIT {
    private static double metric(String metrics, String series) {
        List<String> lines = metrics.lines()
                .filter(line -> line.startsWith("heapglass_" + series + " "))
                .toList();
        assertThat(lines).as(series).hasSize(1);
        return Double.parseDouble(lines.get(0).replaceFirst(".* ", ""));
    }

    @Test
    void timedWalksFindTheClassThatKeepsGrowingWithinTheirShareOfCpu() {
        try (Host host = Fork.main(Names.class)
                .flags("-Xmx256m")
                .options("watch=1s")
                .args("0")
                .start()) {
            host.await("ready");
            JsonNode history = host.json("/history");
            while (history.get("growing").isEmpty()) {
                int samples = history.get("samples").size();
                assertThat(samples).as("samples without a finding").isLessThan(15);
                host.ask("leak");
                Jdk.await(
                        "the next timed walk",
                        () -> host.json("/history").get("samples").size() > samples);
                history = host.json("/history");
            }
            assertThat(history.get("growing").findValuesAsText("name")).containsExactly("[D");
            assertThat(host.text("/history")).containsPattern("keeps growing\n.*\\[D\n");

            String metrics = host.text("/metrics");
            assertThat(metric(metrics, "class_growth_bytes_per_second{class=\"[D\"}"))
                    .isPositive();
            assertThat(metric(metrics, "references{kind=\"weak\",state=\"active\"}"))
                    .isPositive();
            Jdk.await("the interval allows for the last walk", () -> {
                String now = host.text("/metrics");
                return metric(now, "last_walk_cpu_seconds") <= 0.0501 * metric(now, "watch_interval_seconds");
            });
            long jmapBytes = host.jmapLive().totalBytes();
            assertThat(metric(metrics, "live_bytes")).isBetween(0.9 * jmapBytes, 1.02 * jmapBytes);
        }
    }

    @Test
    void metricsNeverWalkAndOnlyACensusIsSampled() {
        try (Host host = Fork.main(Idle.class).start()) {
            host.text("/history");
            host.text("/metrics");
            String metrics = host.text("/metrics");
            assertThat(metric(metrics, "walks_total{result=\"complete\"}")).isZero();
            assertThat(metrics).doesNotContain("live_bytes", "last_walk");

            host.text("/dominators");
            host.text("/references?softPolicy=always-clear");
            assertThat(host.text("/metrics")).contains("last_walk_age_seconds").doesNotContain("live_bytes");

            long bytes = host.json("/histogram?top=1").at("/total/bytes").asLong();
            metrics = host.text("/metrics?top=3");
            assertThat(metric(metrics, "live_bytes")).isEqualTo((double) bytes);
            assertThat(metrics.lines())
                    .filteredOn(line -> line.startsWith("heapglass_class_bytes"))
                    .hasSize(3);
        }
    }

    @Test
    void browsersGetThePageAndNoOtherFileOfTheJar() {
        try (Host host = Fork.main(Idle.class).start()) {
            Client.Response page =
                    host.client().with("Accept", "text/html").get("/").ok();
            assertThat(page.text()).contains("page/main.js");
            assertThat(page.header("Content-Security-Policy"))
                    .contains("default-src 'none'")
                    .doesNotContain("unsafe");
            assertThat(host.text("/page/lib/d3.min.js")).contains("d3js.org");
            for (String path : List.of("none.js", "index.html", "../boot/Boot.class", "%2e%2e/page/main.js")) {
                assertThat(host.client().get("/page/" + path).status()).as(path).isEqualTo(404);
            }
        }
    }
}
