package dev.heapglass.histogram;

import dev.heapglass.histogram.Histogram.Row;
import java.util.function.Consumer;

/** Writes a histogram as HotSpot's {@code KlassInfoHisto} does, column for column. */
public final class JmapText {
    /** The title of the last column. */
    public static final String CLASSES = "class name (module)";

    private JmapText() {}

    /** Writes the first {@code top} rows, and the total of them all. */
    public static void write(Histogram histogram, String title, int top, Consumer<String> lines) {
        lines.accept(" num     #instances         #bytes  " + title);
        lines.accept("-".repeat(55));
        for (int i = 0; i < Math.min(top, histogram.rows().size()); i++) {
            Row row = histogram.rows().get(i);
            String module = row.module() == null ? "" : " (" + row.module() + ")";
            lines.accept(pad(i + 1, 4) + ": " + counts(row.instances(), row.bytes()) + "  " + row.name() + module);
        }
        lines.accept("Total " + counts(histogram.instances(), histogram.bytes()));
    }

    private static String counts(long instances, long bytes) {
        return pad(instances, 13) + "  " + pad(bytes, 13);
    }

    /** Not {@code String.format}, which would make a kilobyte of garbage a row on a heap that may be full. */
    private static String pad(long number, int width) {
        String digits = Long.toString(number);
        return " ".repeat(Math.max(0, width - digits.length())) + digits;
    }
}
