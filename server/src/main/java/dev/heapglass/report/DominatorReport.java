package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.graph.Graph;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.retention.Dominators;
import dev.heapglass.retention.Largest;
import dev.heapglass.retention.Names;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A level of the dominator tree, or the instances of some classes, by retained size.
 *
 * @param count how many objects there are, shown or not
 * @param retainedBytes of {@code under}, or of the whole graph
 * @param byClass the classes of a level's objects; empty for instances from all levels, whose sizes may overlap
 */
public record DominatorReport(
        @Nullable ObjectRow under,
        @Json.Name("class") @Nullable String pattern,
        long count,
        long retainedBytes,
        List<ObjectRow> objects,
        List<ClassRow> byClass)
        implements GraphReport {

    private static final int CLASS_ROWS = 10;
    private static final int PATH_WIDTH = 72;

    /** The objects of one class on a level. */
    public record ClassRow(@Json.Name("class") String className, long instances, long retainedBytes) {}

    /** What {@code under} dominates immediately. {@code classes} names itself in {@code toString}; null is for all. */
    public static DominatorReport level(KeptGraph kept, int under, @Nullable Predicate<String> classes, int top) {
        Graph graph = kept.analysis().graph();
        Dominators dominators = kept.analysis().dominators();
        boolean[] matches = graph.classes().matching(classes == null ? name -> true : classes);
        long[] instances = new long[matches.length];
        long[] bytes = new long[matches.length];
        Largest largest = new Largest(top);
        dominators.forEachChild(under, child -> {
            int type = graph.type(child);
            if (matches[type]) {
                long retained = dominators.retainedBytes(child);
                instances[type]++;
                bytes[type] += retained;
                largest.offer(child, retained);
            }
        });
        Largest types = new Largest(CLASS_ROWS);
        for (int type = 0; type < bytes.length; type++) {
            if (instances[type] > 0) {
                types.offer(type, bytes[type]);
            }
        }
        return new DominatorReport(
                under == Graph.ROOT ? null : ObjectRow.of(kept, under),
                classes == null ? null : classes.toString(),
                largest.count(),
                dominators.retainedBytes(under),
                rows(kept, largest),
                types.items().stream()
                        .map(type -> new ClassRow(graph.classes().get(type).name(), instances[type], bytes[type]))
                        .toList());
    }

    /** The instances of {@code classes}, wherever they are in the tree. */
    public static DominatorReport instances(KeptGraph kept, Predicate<String> classes, int top) {
        Graph graph = kept.analysis().graph();
        Dominators dominators = kept.analysis().dominators();
        Largest largest = new Largest(top);
        graph.forEachInstance(
                graph.classes().matching(classes), object -> largest.offer(object, dominators.retainedBytes(object)));
        return new DominatorReport(
                null,
                classes.toString(),
                largest.count(),
                dominators.retainedBytes(Graph.ROOT),
                rows(kept, largest),
                List.of());
    }

    private static List<ObjectRow> rows(KeptGraph kept, Largest largest) {
        return largest.items().stream()
                .map(object -> ObjectRow.of(kept, object))
                .toList();
    }

    static String noInstances(String pattern) {
        return "No live object has a class that matches " + pattern
                + ". /histogram lists the classes; byte[] is [B there.";
    }

    @Override
    public void print(Text text) {
        String objectCount = Plural.of(count, "object") + (pattern == null ? "" : " of " + pattern);
        if (under != null) {
            text.format(
                    "%s (id %d) retains %s, through %s",
                    under.description(), under.id(), Units.bytes(retainedBytes), objectCount);
        } else if (pattern == null) {
            text.format("The top of the dominator tree: %s, each a root or held in several ways", objectCount);
        } else {
            text.line(count == 0 ? noInstances(pattern) : objectCount);
        }
        if (count == 0) {
            return;
        }
        Table table = new Table()
                .right("id")
                .right("retained")
                .right("share")
                .right("shallow")
                .left("object")
                .left("held by");
        for (ObjectRow row : objects) {
            table.row(
                    row.id(),
                    Units.bytes(row.retainedBytes()),
                    Units.percent(row.retainedBytes(), retainedBytes),
                    Units.bytes(row.shallowBytes()),
                    row.description(),
                    tail(row.heldBy()));
        }
        text.blank().table(table);
        if (count > objects.size()) {
            text.format("... and %s more", Units.count(count - objects.size()));
            printClasses(text);
        }
        text.blank().line("Go down with /dominators?under=ID, or look at one with /objects/ID.");
    }

    /** The end of a long path tells more than its start. */
    private static String tail(String path) {
        int cut = path.length() <= PATH_WIDTH ? -1 : path.indexOf('.', path.length() - PATH_WIDTH);
        return cut < 0 ? path : ".." + path.substring(cut);
    }

    private void printClasses(Text text) {
        if (!byClass.isEmpty()) {
            Table table = new Table()
                    .right("objects")
                    .right("retained")
                    .right("share")
                    .left("this level by class");
            for (ClassRow row : byClass) {
                table.row(
                        Units.count(row.instances),
                        Units.bytes(row.retainedBytes),
                        Units.percent(row.retainedBytes, retainedBytes),
                        Names.typeName(row.className));
            }
            text.blank().table(table);
        }
    }
}
