package dev.heapglass.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Aligned columns under a header: {@code new Table().right("bytes").left("class").row(16, "a.B")}. */
public final class Table {
    private final List<Column> columns = new ArrayList<>();
    private final List<List<String>> rows = new ArrayList<>();

    public Table left(String title) {
        columns.add(new Column(title, false));
        return this;
    }

    public Table right(String title) {
        columns.add(new Column(title, true));
        return this;
    }

    /** One cell for each column. Null is blank, and an enum is spelt as in JSON. */
    public Table row(@Nullable Object... cells) {
        if (cells.length != columns.size()) {
            throw new IllegalArgumentException(cells.length + " cells for " + columns.size() + " columns");
        }
        List<String> row = Arrays.stream(cells).map(Table::spell).toList();
        for (int i = 0; i < row.size(); i++) {
            Column column = columns.get(i);
            column.width = Math.max(column.width, row.get(i).length());
        }
        rows.add(row);
        return this;
    }

    void writeTo(Text text) {
        text.line(align(columns.stream().map(column -> column.title).toList()));
        rows.forEach(row -> text.line(align(row)));
    }

    private String align(List<String> row) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < row.size(); i++) {
            Column column = columns.get(i);
            String padding = " ".repeat(column.width - row.get(i).length());
            line.append(column.right ? padding + row.get(i) : row.get(i) + padding)
                    .append("  ");
        }
        return line.toString().stripTrailing();
    }

    private static String spell(@Nullable Object cell) {
        if (cell instanceof Enum<?> constant) {
            return Json.word(constant);
        }
        return cell == null ? "" : Text.safe(cell.toString());
    }

    private static final class Column {
        final String title;
        final boolean right;
        int width;

        Column(String title, boolean right) {
            this.title = title;
            this.right = right;
            this.width = title.length();
        }
    }
}
