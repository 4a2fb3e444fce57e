package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import fixture.page.Names;
import fixture.serve.Idle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("fleet")
class PageIT {
    private static final String HOSTILE_CLASS = Names.CLASS.replace("\n", "\\n");
    private static final String HOSTILE_THREAD = "</script><img src=x onerror=alert(";

    private static Tab.Chromium chromium;

    @BeforeAll
    static void launch() {
        chromium = new Tab.Chromium();
    }

    @AfterAll
    static void quit() {
        chromium.close();
    }

    @Test
    void thePageLeadsToTheGuiltyFieldAndWalksOnlyWhenAsked() {
        try (Host host = Fork.jar(Jdk.SAMPLE_APP_JAR)
                        .flags("-Xmx256m", "-XX:+UseG1GC", "-Dsample.port=0")
                        .start();
                Tab tab = chromium.open(host, "/").await("Overview")) {
            for (String view : tab.page.locator("nav a").allTextContents()) {
                tab.choose(view);
            }
            assertThat(host.json("/history").has("walk")).isFalse();
            assertThat(host.json("/cards").get("stores").asLong()).isZero();

            tab.choose("Overview").press("Walk the heap").choose("Snapshots").press("Take a snapshot");
            Client shop = new Client(host.await("listening").replaceFirst(".* ", ""));
            shop.post("/leaks/static-map").ok();
            Jdk.await("the leak is full", () -> shop.text("/leaks").contains("full"));

            tab.choose("Classes").press("Walk again").press("Growth");
            tab.page.getByLabel("Search").fill("sample.leak");
            assertThat(tab.text("tbody a")).isEqualTo("sample.leak.AuditTrail$Entry");
            tab.page.locator("tbody a").first().click();
            tab.await("Paths").press("Walk again");
            assertThat(tab.text(".panel h2")).isEqualTo("sample.leak.AuditTrail.ENTRIES");
            assertThat(tab.text(".blamed .edge")).isEqualTo(".ENTRIES");
            tab.page.locator(".blamed a").first().click();
            assertThat(tab.await("Object").text("h2")).isEqualTo("java.util.concurrent.ConcurrentHashMap");

            assertThat(tab.choose("Suspects").text(".panel h2")).isEqualTo("sample.leak.AuditTrail.ENTRIES growing");
            zoomByKeyboardAndShareTheLink(tab.choose("Flame graph"));
            assertThat(tab.choose("Retained sizes").text("tbody a")).isEqualTo("class sample.leak.AuditTrail");
            assertThat(tab.choose("Snapshots").press("Compare with now").text("section:has(h2) tbody td"))
                    .isEqualTo("sample.leak.AuditTrail.ENTRIES");
            assertThat(tab.choose("References").press("Predict").text(".stack"))
                    .contains("sample.shop.Thumbnails", "soft-policy");
            recordCardsUntilTheViewIsLeft(tab, host);
        }
    }

    private static void zoomByKeyboardAndShareTheLink(Tab tab) {
        tab.page.locator(".icicle a:focus").waitFor();
        tab.page.keyboard().press("ArrowDown");
        assertThat(tab.text(".readout")).contains("AuditTrail");
        tab.page.keyboard().press("Enter");
        tab.page.locator(".crumbs").waitFor();
        tab.page.reload();
        assertThat(tab.text(".icicle a")).contains("AuditTrail");
        assertThat(tab.text("tbody a")).contains("ENTRIES");
    }

    private static void recordCardsUntilTheViewIsLeft(Tab tab, Host host) {
        tab.choose("Dirty cards").press("Record");
        // Stores into young objects dirty no card.
        host.jcmd("GC.run");
        tab.page.locator("td:has-text('sample.shop.HeatMap.record')").waitFor();
        tab.page.locator(".heat [style*=background]").first().waitFor();
        tab.choose("Overview");
        Jdk.await(
                "the recording ends",
                () -> !host.json("/cards").get("recording").asBoolean());
    }

    @Test
    void hostileNamesStayTextAndFiftyThousandClassesAreSearched() {
        try (Host host = Fork.main(Names.class).flags("-Xmx512m").args("50000").start()) {
            host.await("ready");
            try (Tab tab = chromium.open(host, "/#/classes?search=.Class49999%3B")) {
                tab.press("Walk the heap");
                assertThat(tab.page.locator("tbody a").allTextContents()).containsExactly("many.p99.Class49999[]");
                tab.page.getByLabel("Search").fill("");
                assertThat(tab.page.locator("tbody tr").count()).isEqualTo(100);
                assertThat(tab.text("tbody a")).isEqualTo(HOSTILE_CLASS + "[]");
                tab.page.locator("tbody a").first().click();
                assertThat(tab.await("Paths").press("Walk the heap").text(".path"))
                        .contains(HOSTILE_CLASS, HOSTILE_THREAD);
                for (String view : List.of("Overview", "Suspects", "Flame graph", "Retained sizes")) {
                    assertThat(tab.choose(view).text(".stack")).as(view).contains("<img src=x onerror=alert(");
                    assertThat(tab.page.locator("main img").count()).as(view).isZero();
                }
                assertThat(tab.choose("Reports").press("Walk the heap").text("pre"))
                        .contains(HOSTILE_THREAD);
            }
        }
    }

    @Test
    void theTokenIsAskedForUntilItIsRight(@TempDir Path directory) throws IOException {
        String token = "0123456789abcdef0123456789abcdef";
        Path file = Files.writeString(directory.resolve("token"), token + "\n");
        try (Host host = Fork.main(Idle.class).options("tokenFile=" + file).start();
                Tab tab = chromium.open(host, "/")) {
            Locator box = tab.page.locator("#token");
            box.fill("wrong");
            box.press("Enter");
            tab.page.getByText("That token was refused").waitFor();
            assertThat(tab.page.locator(".tile").count()).isZero();
            box.fill(token);
            box.press("Enter");
            assertThat(tab.press("Walk the heap").text(".stack")).contains("java.lang.String");
            assertThat(tab.page.url()).doesNotContain(token);
            tab.faults.removeIf(fault -> fault.contains("status of 401"));
        }
    }

    /** No real walk is sure to outlast a click, so here the browser holds the request back and is told of a walk. */
    @Test
    void aLongWalkShowsItsProgressAndCanBeCancelled() {
        try (Host host = Fork.main(Idle.class).start();
                Tab tab = chromium.open(host, "/#/classes")) {
            tab.page.route("**/histogram", route -> {});
            tab.page.route("**/progress", route -> route.fulfill(new Route.FulfillOptions().setBody("""
                    {"running": true, "job": "histogram", "step": "walking", "done": 1, "expected": 4,
                     "elapsedMillis": 2500, "queued": 0}""")));
            tab.button("Walk the heap").click();
            tab.page.getByText("histogram: walking, 2.5 s").waitFor();
            assertThat(tab.page.locator("progress").getAttribute("value")).isEqualTo("0.25");
            assertThat(tab.press("Cancel").text(".offer p")).isEqualTo("Cancelled.");
            tab.page.unrouteAll();
            assertThat(tab.press("Start again").text("tbody")).contains("java.lang.String");
        }
    }
}
