package dev.heapglass.base;

import java.time.Duration;
import java.util.Locale;

/** Numbers as people read them. */
public final class Units {
    private Units() {}

    /** {@code 512 B}, {@code 1.5 KB}, {@code 722.0 MB}: powers of 1024, as in the JVM's own flags. */
    public static String bytes(long bytes) {
        double size = (double) bytes;
        int unit = 0;
        for (; Math.abs(size) >= 1023.95; unit++) {
            size /= 1024;
        }
        return unit == 0 ? bytes + " B" : format("%.1f %cB", size, "KMGTPE".charAt(unit - 1));
    }

    /** {@code 1,234,567}. */
    public static String count(long count) {
        return format("%,d", count);
    }

    /** {@code 12.5%}; of nothing, {@code 0.0%}. */
    public static String percent(long part, long whole) {
        return format("%.1f%%", whole == 0 ? 0 : 100.0 * part / whole);
    }

    /** {@code 45 s}, {@code 12 min}, {@code 3 h 5 min}. */
    public static String age(Duration time) {
        if (time.toSeconds() < 120) {
            return time.toSeconds() + " s";
        }
        return time.toMinutes() < 120
                ? time.toMinutes() + " min"
                : time.toHours() + " h" + (time.toMinutesPart() == 0 ? "" : " " + time.toMinutesPart() + " min");
    }

    /** With no locale at all: even the root locale loads 300 KB of locale data into the host. */
    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not on the class path.
    public static String format(String format, Object... arguments) {
        return String.format((Locale) null, format, arguments);
    }
}
