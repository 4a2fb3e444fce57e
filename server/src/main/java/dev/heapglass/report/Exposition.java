package dev.heapglass.report;

import java.util.ArrayList;
import java.util.List;

/** Prometheus's text format, version 0.0.4. Every name gets the prefix {@code heapglass_}. */
final class Exposition {
    private final StringBuilder out = new StringBuilder();
    private String family = "";

    /** Starts a family, to which the following samples belong. */
    Exposition gauge(String name, String help) {
        return family(name, "gauge", help);
    }

    Exposition counter(String name, String help) {
        return family(name + "_total", "counter", help);
    }

    /** {@code labels} are names and values in turn. A value may be any text that has passed {@link Text#safe}. */
    Exposition sample(Number value, String... labels) {
        List<String> pairs = new ArrayList<>();
        for (int i = 0; i < labels.length; i += 2) {
            pairs.add(labels[i] + "=\"" + labels[i + 1].replace("\\", "\\\\").replace("\"", "\\\"") + '"');
        }
        out.append(family).append(pairs.isEmpty() ? "" : "{" + String.join(",", pairs) + "}");
        out.append(' ').append(value).append('\n');
        return this;
    }

    private Exposition family(String name, String type, String help) {
        family = "heapglass_" + name;
        out.append("# HELP " + family + " " + help + "\n# TYPE " + family + " " + type + "\n");
        return this;
    }

    @Override
    public String toString() {
        return out.toString();
    }
}
