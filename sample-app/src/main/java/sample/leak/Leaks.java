package sample.leak;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** The switches. A leak that is on grows as requests come, at a fixed pace and up to a bound, so the service never dies. */
public final class Leaks {
    private static final long BYTES_PER_MILLI = 16 << 10;
    private static final long MOST_BYTES =
            Math.min(48 << 20, Runtime.getRuntime().maxMemory() / 10);

    private final List<Switch> switches = List.of(
            new Switch("static-map", new AuditTrail()),
            new Switch("listeners", new PriceFeed()),
            new Switch("thread-local", new RequestTrace()),
            new Switch("loader", new Redeployer()),
            new Switch("finalizer", new Warehouse()),
            new Switch("direct-buffers", new Uploads()));

    private static final class Switch {
        final String name;
        final Leak leak;
        boolean on;
        long sinceNanos;
        long lostBytes;

        Switch(String name, Leak leak) {
            this.name = name;
            this.leak = leak;
        }

        void onRequest() {
            if (!on) {
                leak.release();
                lostBytes = 0;
                return;
            }
            long due = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - sinceNanos) * BYTES_PER_MILLI;
            while (lostBytes < Math.min(due, MOST_BYTES)) {
                lostBytes += leak.grow();
            }
        }

        String state() {
            if (!on) {
                return "off";
            }
            return lostBytes < MOST_BYTES ? "growing" : "full";
        }
    }

    /** Switches the leak called {@code name}, or every leak if that is {@code all}. */
    public synchronized void set(String name, boolean on) {
        List<Switch> chosen = switches.stream()
                .filter(each -> name.equals("all") || each.name.equals(name))
                .toList();
        if (chosen.isEmpty()) {
            List<String> names = switches.stream().map(each -> each.name).toList();
            throw new IllegalArgumentException("no leak '" + name + "': use " + String.join(", ", names) + " or all");
        }
        for (Switch each : chosen) {
            if (on && !each.on) {
                each.sinceNanos = System.nanoTime();
            }
            each.on = on;
        }
    }

    public synchronized void onRequest() {
        switches.forEach(Switch::onRequest);
    }

    public synchronized String describe() {
        StringBuilder text = new StringBuilder();
        for (Switch each : switches) {
            text.append(
                    String.format(Locale.ROOT, "%-14s %-7s %3d MB\n", each.name, each.state(), each.lostBytes >> 20));
        }
        return text.toString();
    }
}
