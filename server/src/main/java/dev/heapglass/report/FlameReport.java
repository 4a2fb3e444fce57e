package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.retention.Flame;
import dev.heapglass.retention.Places;
import dev.heapglass.retention.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bytes by holder path, as a tree.
 *
 * @param trail the frames above {@code tree}, from the top down
 */
public record FlameReport(long bytes, int nodes, List<Crumb> trail, Node tree) implements GraphReport {
    /** A frame above the tree. */
    public record Crumb(long id, String name) {}

    /**
     * A frame, with the names that d3-flame-graph expects.
     *
     * @param id the object here that retains most
     * @param value the sum of {@code self}, {@code more} and the children's values
     * @param more the bytes of the children that were left out
     */
    public record Node(
            String name,
            long value,
            long self,
            long count,
            long directBytes,
            long id,
            @Json.Name("class") @Nullable String className,
            @Nullable String via,
            long more,
            List<Node> children) {
        int size() {
            return 1 + children.stream().mapToInt(Node::size).sum();
        }
    }

    public static FlameReport of(KeptGraph kept, int place, int top) {
        Places places = kept.analysis().places();
        Node tree = node(kept, Flame.of(kept.analysis(), place, top));
        List<Crumb> trail = places.pathTo(places.parent(place)).stream()
                .map(kept.analysis().holders()::step)
                .map(step -> new Crumb(kept.id(step.object()), Flame.name(step)))
                .toList();
        return new FlameReport(tree.value, tree.size(), trail, tree);
    }

    private static Node node(KeptGraph kept, Flame frame) {
        Step step = frame.step();
        return new Node(
                frame.name(),
                frame.heldBytes(),
                frame.bytes(),
                frame.count(),
                frame.heldDirectBytes(),
                step == null ? 0 : kept.id(step.object()),
                step == null ? null : step.className(),
                step == null ? null : step.kind(),
                frame.omittedBytes(),
                frame.children().stream().map(child -> node(kept, child)).toList());
    }

    @Override
    public void print(Text text) {
        trail.forEach(crumb -> text.format("under %s  id %d", crumb.name, crumb.id));
        Table table = new Table()
                .right("held")
                .right("share")
                .right("objects")
                .right("id")
                .left("path");
        addRows(table, tree, "");
        text.table(table);
    }

    private void addRows(Table table, Node node, String indent) {
        table.row(
                Units.bytes(node.value),
                Units.percent(node.value, bytes),
                node.id == 0 ? null : Units.count(node.count),
                node.id == 0 ? null : node.id,
                indent + node.name);
        node.children.forEach(child -> addRows(table, child, indent + "  "));
        if (node.more > 0 && node.more * 100 >= bytes) {
            table.row(
                    Units.bytes(node.more),
                    Units.percent(node.more, bytes),
                    null,
                    null,
                    indent + "  " + Stacks.OMITTED);
        }
    }
}
