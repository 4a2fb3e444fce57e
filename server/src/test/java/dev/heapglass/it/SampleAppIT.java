package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SampleAppIT {
    private static final long MEGABYTE = 1 << 20;

    private static Fork sample(String... flags) {
        return Fork.jar(Jdk.SAMPLE_APP_JAR)
                .withoutAgent()
                .flags("-Dsample.port=0")
                .flags(flags);
    }

    @Test
    void everyLeakGrowsToItsBoundWithoutKillingTheServiceAndCanBeUndone() {
        try (Host host = sample("-Xmx128m", "-XX:+ExitOnOutOfMemoryError").start()) {
            Client shop = new Client(host.await("listening").replaceFirst(".* ", ""));
            long healthy = host.jmapLive().totalBytes();

            shop.post("/leaks/all").ok();
            Jdk.await("every leak is full", () -> shop.text("/leaks").lines().allMatch(line -> line.contains("full")));
            Rows leaking = host.jmapLive();

            // Five leaks of a tenth of the heap each; the sixth is off the heap.
            assertThat(leaking.totalBytes() - healthy).isBetween(55 * MEGABYTE, 75 * MEGABYTE);
            assertThat(leaking.of("sample.leak.Uploads$Upload").instances()).isGreaterThan(40);
            assertThat(shop.text("/products/7")).startsWith("product 7");

            shop.delete("/leaks/all").ok();
            Jdk.await("the memory is back", () -> host.jmapLive().totalBytes() < healthy + 3 * MEGABYTE);
        }
    }

    @Test
    void anUnknownLeakIsRefusedWithTheKnownOnes() {
        Jdk.Result result = sample("-Dsample.leaks=static-map,drip").run();

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains("no leak 'drip': use static-map, listeners,");
    }
}
