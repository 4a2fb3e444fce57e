package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.graph.LeakyController;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("jdks")
class SuspectsIT {
    private static Host host;
    private static Client shop;

    @BeforeAll
    static void start() {
        host = Fork.jar(Jdk.SAMPLE_APP_JAR)
                .flags("-Xmx160m", "-Dsample.port=0", "-Dsample.load=50")
                .start();
        shop = new Client(host.await("sample-app: listening").replaceFirst(".* ", ""));
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            static-map     | collection        | The static field sample.leak.AuditTrail.ENTRIES holds
            listeners      | collection        | The field sample.leak.PriceFeed.listeners holds
            thread-local   | thread-local      | The thread-local sample.leak.RequestTrace.SPANS holds
            loader         | class-loaders     | threads such as "plugin-reporter-
            finalizer      | finalizer-backlog | The thread "Finalizer" is behind
            direct-buffers | direct-buffers    | The field sample.leak.Uploads.unfinished holds
            """)
    void theOnlySuspectOfTheSampleServiceNamesWhatIsGuilty(String leak, String kind, String guilty) {
        Jdk.await("there is no suspect", () -> {
            // Only a collection lets the last leak's finalizers run, and only requests clear its thread-locals.
            shop.text("/leaks");
            host.jcmd("GC.run");
            return host.json("/suspects").get("suspects").isEmpty();
        });
        shop.post("/leaks/" + leak).ok();
        Jdk.await("the leak is full", () -> shop.text("/leaks").contains("full"));

        JsonNode suspects = host.json("/suspects").get("suspects");
        shop.delete("/leaks/" + leak).ok();

        assertThat(suspects).hasSize(1);
        JsonNode first = suspects.get(0);
        assertThat(first.get("summary").asText()).contains(guilty);
        assertThat(first.get("kind").asText()).isEqualTo(kind);
        assertThat(first.get("bytes").asLong() + first.get("directBytes").asLong())
                .isBetween(14L << 20, 19L << 20);
        assertThat(first.get("command").asText()).contains(first.get("next").asText());
    }

    @Test
    void aFieldIsTheApplicationsWhateverItsPackageIsCalled() {
        try (Host acme = Fork.main(com.sun.acme.Cache.class).start()) {
            acme.await("ready");
            assertThat(acme.json("/suspects").get("suspects").findValuesAsText("holder"))
                    .containsExactly("com.sun.acme.Cache.pages");
        }
    }

    @Test
    void aSpringBootApplicationHasNoSuspectUntilALeakIsPlanted() {
        try (Host spring =
                Services.spring(LeakyController.class).flags("-Xmx256m").start()) {
            Client app = Services.awaitSpring(spring);
            app.text("/products/7");
            spring.client().post("/snapshots?name=start").ok();
            for (int i = 0; i < 100; i++) {
                app.text("/products/" + i);
            }
            assertThat(spring.json("/suspects").get("suspects")).isEmpty();

            app.text("/search/20000");
            JsonNode byGrowth = spring.json("/suspects").get("suspects");
            spring.client().delete("/snapshots/start").ok();
            JsonNode bySize = spring.json("/suspects?fresh=false").get("suspects");

            String guilty = LeakyController.class.getName() + ".recentSearches";
            assertThat(byGrowth.findValuesAsText("holder")).containsExactly(guilty);
            assertThat(byGrowth.at("/0/verdict").asText()).isEqualTo("growing");
            assertThat(bySize.findValuesAsText("holder")).containsExactly(guilty);
        }
    }
}
