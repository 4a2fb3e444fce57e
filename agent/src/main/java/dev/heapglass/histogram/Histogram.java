package dev.heapglass.histogram;

import dev.heapglass.walk.ClassTotal;
import dev.heapglass.walk.WalkedClass;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Totals by class or by group of classes, in jmap's order. One name in two loaders gives two rows, as it does there. */
public record Histogram(List<Row> rows) {
    /**
     * HotSpot's {@code KlassInfoEntry::compare}. It compares modified UTF-8 bytes, which sort as UTF-16 units do, but for
     * the NUL character.
     */
    private static final Comparator<Row> ORDER = Comparator.comparingLong(Row::bytes)
            .reversed()
            .thenComparing(row -> !row.name().startsWith("["))
            .thenComparing(Row::name);

    /**
     * A class or a group.
     *
     * @param module as jmap prints it in parentheses; null for a group and for an unnamed module
     * @param loader null for a group, and for a row read from jmap's text
     */
    public record Row(
            String name, @Nullable String module, @Nullable String loader, long instances, long bytes) {}

    /** What classes can be grouped by. An array belongs where its element type does. */
    public enum Grouping {
        PACKAGE,
        MODULE,
        LOADER
    }

    public Histogram {
        rows = rows.stream().sorted(ORDER).toList();
    }

    public static Histogram of(List<ClassTotal> classes) {
        return new Histogram(classes.stream().map(Histogram::row).toList());
    }

    public long instances() {
        return rows.stream().mapToLong(Row::instances).sum();
    }

    public long bytes() {
        return rows.stream().mapToLong(Row::bytes).sum();
    }

    public Histogram filter(Predicate<String> name) {
        return new Histogram(rows.stream().filter(row -> name.test(row.name())).toList());
    }

    public Histogram groupBy(Grouping grouping) {
        Function<Row, String> group = switch (grouping) {
            case PACKAGE -> row -> packageOf(row.name());
            case MODULE -> row -> Objects.requireNonNullElse(row.module(), "(unnamed)");
            case LOADER -> row -> Objects.requireNonNullElse(row.loader(), "(unknown)");
        };
        Map<String, Row> groups = new HashMap<>();
        for (Row row : rows) {
            String name = group.apply(row);
            groups.merge(
                    name,
                    new Row(name, null, null, row.instances(), row.bytes()),
                    (a, b) -> new Row(name, null, null, a.instances() + b.instances(), a.bytes() + b.bytes()));
        }
        return new Histogram(List.copyOf(groups.values()));
    }

    private static Row row(ClassTotal total) {
        WalkedClass type = total.type();
        return new Row(type.name(), type.module(), type.loader(), total.instances(), total.bytes());
    }

    private static String packageOf(String className) {
        int start = className.lastIndexOf('[') + 1;
        if (start > 0 && className.charAt(start++) != 'L') {
            return "(primitive arrays)";
        }
        int end = className.lastIndexOf('.');
        return end < 0 ? "(default package)" : className.substring(start, end);
    }
}
