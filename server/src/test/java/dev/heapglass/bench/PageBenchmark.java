package dev.heapglass.bench;

import dev.heapglass.it.Fork;
import dev.heapglass.it.Host;
import dev.heapglass.it.Tab;
import fixture.page.Names;
import java.util.Arrays;

/** Times the page's class list, {@code /metrics} and {@code /history}. Needs {@code -Pbench,fleet}. */
public final class PageBenchmark {
    private PageBenchmark() {}

    public static void main(String[] args) {
        try (Tab.Chromium chromium = new Tab.Chromium()) {
            for (String classes : new String[] {"5000", "50000"}) {
                try (Host host =
                        Fork.main(Names.class).flags("-Xmx512m").args(classes).start()) {
                    host.await("ready");
                    try (Tab tab = chromium.open(host, "/#/classes").press("Walk the heap")) {
                        System.out.println(classes + " classes, medians of 5, with the driver's round trips:");
                        time("walk and show", () -> tab.press("Walk again"));
                        time(
                                "sort by name",
                                () -> tab.page.locator("th button").first().dispatchEvent("click"));
                        time("search", () -> tab.page.locator("main input").fill("class"));
                        time("/metrics", () -> host.text("/metrics"));
                        time("/history", () -> host.text("/history"));
                    }
                }
            }
        }
    }

    private static void time(String name, Runnable action) {
        long[] nanos = new long[5];
        for (int i = 0; i < nanos.length; i++) {
            long start = System.nanoTime();
            action.run();
            nanos[i] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        System.out.printf("  %-14s %5d ms%n", name, nanos[nanos.length / 2] / 1_000_000);
    }
}
