package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.values.Reading;
import dev.heapglass.values.Value;
import java.util.Set;

/** The host's values, for a terminal. */
final class ValueText {
    private static final Set<String> QUOTED = Set.of("java.lang.String", "char[]", "byte[]");

    private static final int OBJECT_WIDTH = 4096;
    private static final int FIELD_WIDTH = 120;
    private static final int CELL_WIDTH = 60;

    private ValueText() {}

    /** The section that follows an object's report. */
    static void print(Text text, Reading reading) {
        Value object = reading.object();
        if (object == null) {
            text.blank().line("No values: " + why(reading) + ". Walk again with fresh=true for new ids.");
            return;
        }
        text.blank().line("Values, as they are now at the end of its path");
        if (object.value() != null || object.length() != null) {
            text.line(spell(object, OBJECT_WIDTH));
        }
        if (!reading.fields().isEmpty()) {
            Table table = new Table().left("name").left("type").left("value");
            reading.fields().forEach(field -> table.row(field.name(), field.type(), spell(field, FIELD_WIDTH)));
            text.table(table);
        }
    }

    /** For one cell. */
    static String spell(Reading reading) {
        Value object = reading.object();
        return object == null ? "(" + why(reading) + ")" : spell(object, CELL_WIDTH);
    }

    private static String why(Reading reading) {
        return (reading.state() == Reading.State.CHANGED ? "the path has changed: " : "the path cannot be followed: ")
                + reading.reason();
    }

    private static String spell(Value value, int width) {
        String length = value.length() == null ? "" : "(length " + Units.count(value.length()) + ")";
        if (value.type() == null) {
            return "null";
        } else if (value.value() == null) {
            return length;
        } else if (value.length() == null) {
            return value.value();
        }
        // Escapes make binary data six times as wide.
        String safe = Text.safe(value.value());
        String shown = safe.substring(0, Math.min(width, safe.length()));
        String start = QUOTED.contains(value.type()) ? '"' + shown + '"' : "{" + shown + "}";
        return value.cut() || safe.length() > width ? start + "... " + length : start;
    }
}
