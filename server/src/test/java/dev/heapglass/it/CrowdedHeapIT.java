package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;

import fixture.harm.Crowded;
import fixture.serve.Idle;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A host whose heap is nearly full fares as well with requests as it does over the same work without. */
class CrowdedHeapIT {
    private static final List<String> REQUESTS = List.of("/histogram?top=1", "/suspects", "/references");

    private record Fate(long requests, long errors, long fullCollections) {
        static Fate of(String line) {
            long[] numbers =
                    Stream.of(line.split(" ", -1)).mapToLong(Long::parseLong).toArray();
            return new Fate(numbers[0], numbers[1], numbers[2]);
        }
    }

    @ParameterizedTest
    @CsvSource({"-XX:+UseG1GC, 96", "-XX:+UseG1GC, 200", "-XX:+UseSerialGC, 96", "-XX:+UseParallelGC, 90"})
    void itSeesNoMoreErrorsAndHardlyMoreFullCollections(String collector, int percent) {
        Fork fork = Fork.main(Crowded.class)
                .flags("-Xms512m", "-Xmx512m", "-XX:-UseAdaptiveSizePolicy", "-XX:-UseGCOverheadLimit", collector)
                .args(Integer.toString(percent), "0");
        int requests = percent > 100 ? 150 : 3000;
        try (Host host = fork.start()) {
            host.await("ready");
            serve(host, requests / 3, false);
            // The host is its own twin, since two JVMs differ by a region of room, and so by several collections.
            Fate twin = serve(host, requests, false);
            Fate asked = serve(host, requests, true);
            System.out.printf("%s at %d%%: %s beside its twin's %s%n", collector, percent, asked, twin);
            assertThat(asked.errors).isLessThanOrEqualTo(twin.errors);
            assertThat(asked.fullCollections)
                    .isLessThanOrEqualTo(twin.fullCollections + Math.max(2, twin.fullCollections / 10));
        }
    }

    @Test
    void underEpsilonWalksAreRefusedBeforeTheyHaveUsedUpTheHeap() {
        try (Host host = Fork.main(Idle.class)
                .flags("-Xmx64m", "-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC", "-Xlog:disable")
                .start()) {
            host.text("/histogram?top=1");
            for (int walk = 0; walk < 40; walk++) {
                host.client().get("/histogram?top=1");
            }
            assertThat(host.client().get("/histogram?top=1").text()).contains("Epsilon never frees the heap");
        }
    }

    private static Fate serve(Host host, int requests, boolean asked) {
        int lines = host.stdout().size();
        host.send(Integer.toString(requests));
        for (int i = 0; asked && host.stdout().size() == lines; i++) {
            Client.Response response = host.client().get(REQUESTS.get(i % REQUESTS.size()));
            assertThat(response.status()).as(response::text).isIn(200, 503);
            LockSupport.parkNanos(200_000_000);
        }
        return Fate.of(host.readLine());
    }
}
