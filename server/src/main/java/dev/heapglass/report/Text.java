package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.walk.WalkSummary;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Lines for a terminal. Whatever goes in stays text on one line, so names from the host need no care from callers. */
public final class Text {
    private final Appendable out;

    public Text(Appendable out) {
        this.out = out;
    }

    public Text line(String line) {
        try {
            out.append(safe(line)).append('\n');
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One line, formatted the same in every locale. */
    public Text format(String format, Object... arguments) {
        return line(Units.format(format, arguments));
    }

    public Text blank() {
        return line("");
    }

    /** The line below a list from which {@code top} has cut {@code count} rows, if it has cut any. */
    public Text more(long count) {
        return count > 0 ? format("... and %s more; raise top to see them", Units.count(count)) : this;
    }

    public Text table(Table table) {
        table.writeTo(this);
        return this;
    }

    /** A {@code WARNING:} line for each reason to doubt the walk, and a {@code NOTE:} line for each feature that is off. */
    public Text warnings(WalkSummary walk) {
        warnings(walk.warnings());
        walk.switchedOff().forEach(note -> line("NOTE: " + note));
        return this;
    }

    public Text warnings(List<String> warnings) {
        warnings.forEach(warning -> line("WARNING: " + warning));
        return this;
    }

    /** Spells out, as Java escapes, the characters that a terminal would obey or that would hide or reorder others. */
    public static String safe(String text) {
        StringBuilder safe = new StringBuilder(0);
        int copied = 0;
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            int next = i + Character.charCount(c);
            if (isUnsafe(c)) {
                safe.append(text, copied, i).append(escape(c));
                copied = next;
            }
            i = next;
        }
        return copied == 0 ? text : safe.append(text, copied, text.length()).toString();
    }

    private static String escape(int c) {
        return c == '\n' ? "\\n" : Units.format("\\u%04x", c);
    }

    private static boolean isUnsafe(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> true;
            default -> false;
        };
    }
}
