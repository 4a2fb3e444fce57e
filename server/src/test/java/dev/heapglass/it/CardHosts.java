package dev.heapglass.it;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.cards.Runner;
import java.util.ArrayList;
import java.util.List;

/** Hosts that run G1 and call the static methods that a test names. */
public final class CardHosts {
    static final String RECORDED = "fixture.cards.recorded";

    private CardHosts() {}

    public static Fork runner() {
        return Fork.main(Runner.class).flags("-XX:+UseG1GC", "-Xmx256m");
    }

    /** What the method returned or threw. */
    public static String call(Host host, Class<?> type, String methodAndArgument) {
        return call(host, type.getName(), methodAndArgument);
    }

    static String call(Host host, String type, String methodAndArgument) {
        host.send(type + " " + methodAndArgument);
        String line = host.readLine();
        while (!line.startsWith("= ")) {
            line = host.readLine();
        }
        return line.substring(2);
    }

    /** How much {@code action} adds to one of the totals. */
    static long growth(Host host, String total, Runnable action) {
        long before = host.json("/cards?log=0").get(total).asLong();
        action.run();
        return host.json("/cards?log=0").get(total).asLong() - before;
    }

    static List<String> column(JsonNode rows, String name) {
        List<String> column = new ArrayList<>();
        rows.forEach(row -> column.add(row.path(name).asText()));
        return column;
    }
}
