package dev.heapglass.it;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.AriaRole;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A tab of the Chromium on the PATH. Closing it fails if the page logged an error or left its origin. */
public final class Tab implements AutoCloseable {
    public final Page page;
    public final List<String> faults = new ArrayList<>();

    /** Chromium, with its background connections off. */
    public static final class Chromium implements AutoCloseable {
        private final Playwright playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        private final Browser browser = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(Path.of(
                                Jdk.run("sh", "-c", "command -v chromium").ok().strip()))
                        .setArgs(List.of(
                                "--disable-gpu",
                                "--disable-quic",
                                "--no-first-run",
                                "--disable-background-networking",
                                "--disable-component-update",
                                "--disable-sync")));

        /** {@code target} is the address after the host's, such as {@code /#/classes}. */
        public Tab open(Host host, String target) {
            return new Tab(browser.newPage(), host.client().url(), target);
        }

        @Override
        public void close() {
            playwright.close();
        }
    }

    private Tab(Page page, String origin, String target) {
        this.page = page;
        page.setDefaultTimeout((double) Jdk.PATIENCE.toMillis());
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> faults.add(message.text()));
        page.onRequest(request -> {
            if (!request.url().startsWith(origin + "/")) {
                faults.add("requested " + request.url());
            }
        });
        page.navigate(origin + target);
    }

    /** Chooses a view from the menu, and waits until it is shown. */
    public Tab choose(String view) {
        page.locator("nav a:text-is('" + view + "')").click();
        return await(view);
    }

    public Tab await(String view) {
        page.locator("h1:text-is('" + view + "')").waitFor();
        page.locator("[aria-busy=false]").waitFor();
        return this;
    }

    public Locator button(String label) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(label).setExact(true));
    }

    /** Presses a button, and waits for its outcome. */
    public Tab press(String label) {
        button(label).click();
        page.locator("[aria-busy=false]").waitFor();
        return this;
    }

    /** The text of the first such element in the view, once there is one. */
    public String text(String selector) {
        return page.locator("main " + selector).first().textContent();
    }

    @Override
    public void close() {
        page.close();
        if (!faults.isEmpty()) {
            throw new AssertionError("the page's faults: " + faults);
        }
    }
}
