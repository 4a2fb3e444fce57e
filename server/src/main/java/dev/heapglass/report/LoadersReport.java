package dev.heapglass.report;

import static java.util.stream.Collectors.groupingBy;

import dev.heapglass.base.Units;
import dev.heapglass.graph.Graph;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.jdk.DeclaredField;
import dev.heapglass.leaks.Loader;
import dev.heapglass.leaks.Loaders;
import dev.heapglass.refs.Reachability;
import dev.heapglass.retention.Analysis;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Class loaders by class, the classes that several define, and what pins the largest of those that can die. */
public record LoadersReport(
        int loaderCount, List<Kind> kinds, int duplicateCount, List<Duplicate> duplicates, List<Row> loaders)
        implements GraphReport {
    /** The loaders of one class, or a permanent one, which has no {@code bytes}. */
    public record Kind(
            String name,
            int loaders,
            long classes,
            long duplicateClasses,
            long instances,
            @Nullable Long bytes) {}

    /** A name that several loaders have defined. */
    public record Duplicate(@Json.Name("class") String className, int copies) {}

    /** See {@link Loader}. A {@code parentId} of 0 is the bootstrap loader. */
    public record Row(
            long id,
            String name,
            @Json.Name("class") String className,
            long parentId,
            int classes,
            int duplicateClasses,
            long instances,
            long bytes,
            List<Pin> pins,
            long morePins) {}

    /** {@code count} references alike from outside to the loader, its classes or their instances. {@code id} is one target. */
    public record Pin(String expression, Reachability hold, String target, long id, long count) {}

    public static LoadersReport of(KeptGraph kept, int top) {
        Loaders loaders = new Loaders(kept.analysis(), kept.classes());
        List<Kind> kinds = loaders.all().stream()
                .collect(groupingBy(loader -> loader.isPermanent() ? loader.name() : loader.className()))
                .entrySet()
                .stream()
                .map(group -> kind(group.getKey(), group.getValue()))
                .sorted(Comparator.comparingLong((Kind kind) -> kind.bytes == null ? 1 : -kind.bytes)
                        .thenComparing(Kind::name))
                .toList();
        List<Duplicate> duplicates = loaders.duplicates().entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(top)
                .map(entry -> new Duplicate(entry.getKey(), entry.getValue()))
                .toList();
        List<Row> rows = loaders.largestWithPins(top).stream()
                .map(loader -> row(kept, loader))
                .toList();
        return new LoadersReport(
                loaders.all().size(), kinds, loaders.duplicates().size(), duplicates, rows);
    }

    private static Kind kind(String name, List<Loader> loaders) {
        return new Kind(
                name,
                loaders.size(),
                loaders.stream().mapToLong(Loader::classes).sum(),
                loaders.stream().mapToLong(Loader::duplicateClasses).sum(),
                loaders.stream().mapToLong(Loader::instances).sum(),
                loaders.get(0).isPermanent()
                        ? null
                        : loaders.stream().mapToLong(Loader::bytes).sum());
    }

    private static Row row(KeptGraph kept, Loader loader) {
        return new Row(
                kept.id(loader.object()),
                loader.name(),
                loader.className(),
                kept.id(loader.parent()),
                loader.classes(),
                loader.duplicateClasses(),
                loader.instances(),
                loader.bytes(),
                loader.pins().stream().map(pin -> pin(kept, pin)).toList(),
                loader.morePins());
    }

    private static Pin pin(KeptGraph kept, Loader.Pin pin) {
        Analysis analysis = kept.analysis();
        boolean onPath = analysis.paths().holder(pin.to()) == pin.from()
                && analysis.paths().label(pin.to()) == pin.label();
        DeclaredField field = analysis.names().field(pin.from(), pin.label());
        String expression;
        if (onPath || pin.from() == Graph.ROOT) {
            expression = analysis.holders().pathOf(pin.to()).expression();
        } else if (field != null && field.isStatic()) {
            expression = analysis.names().fieldName(pin.from(), pin.label());
        } else {
            expression = analysis.holders().pathOf(pin.from()).expression()
                    + analysis.names().edge(pin.from(), pin.label());
        }
        Reachability hold = analysis.graph().hold(onPath ? pin.to() : pin.from());
        return new Pin(
                expression, hold, analysis.names().describe(pin.to()), kept.id(pin.to()), Math.max(1, pin.count()));
    }

    @Override
    public void print(Text text) {
        Table table = new Table()
                .right("loaders")
                .right("classes")
                .right("duplicates")
                .right("instances")
                .right("bytes")
                .left("kind");
        for (Kind kind : kinds) {
            table.row(
                    Units.count(kind.loaders),
                    Units.count(kind.classes),
                    Units.count(kind.duplicateClasses),
                    Units.count(kind.instances),
                    kind.bytes == null ? null : Units.bytes(kind.bytes),
                    kind.name);
        }
        text.table(table);
        if (!duplicates.isEmpty()) {
            Table copies = new Table().right("copies").left("class that several loaders define");
            duplicates.forEach(duplicate -> copies.row(Units.count(duplicate.copies), duplicate.className));
            text.blank().table(copies);
            text.more(duplicateCount - duplicates.size());
        }
        loaders.forEach(row -> print(text.blank(), row));
        long mortal = kinds.stream()
                .filter(kind -> kind.bytes != null)
                .mapToLong(Kind::loaders)
                .sum();
        text.more(mortal - loaders.size());
    }

    private static void print(Text text, Row row) {
        text.format(
                "%s  id %d: %s, %s %s, %s",
                row.name,
                row.id,
                Units.bytes(row.bytes),
                Units.count(row.classes),
                row.classes == 1 ? "class" : "classes",
                Plural.of(row.instances, "instance"));
        for (Pin pin : row.pins) {
            text.format(
                    "  pinned by %s -> %s  id %d%s%s",
                    pin.expression,
                    pin.target,
                    pin.id,
                    pin.count == 1 ? "" : ", and " + Units.count(pin.count - 1) + " alike",
                    PathReport.weakness(pin.hold));
        }
        if (row.morePins > 0) {
            text.line("  and by " + Plural.of(row.morePins, "more reference"));
        }
    }
}
