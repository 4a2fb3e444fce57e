package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.refs.Reachability;
import dev.heapglass.retention.Path;
import dev.heapglass.retention.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A path from a root, with the ids that users know. */
public record PathReport(String expression, Reachability hold, List<Hop> steps) {
    /** A {@link Step}. Of several objects, {@code id} is the one that retains most. For a root, {@code root} says why it is one. */
    public record Hop(
            String via,
            @Nullable String root,
            String edge,
            @Nullable String field,
            long id,
            @Json.Name("class") String className,
            String description,
            long count,
            boolean repeats) {}

    public static PathReport of(KeptGraph graph, Path path) {
        List<Hop> hops = path.steps().stream()
                .map(step -> new Hop(
                        step.kind(),
                        step.root() == null ? null : step.root().reason(),
                        step.edge(),
                        step.name().isEmpty() ? null : step.name(),
                        graph.id(step.object()),
                        step.className(),
                        step.description(),
                        step.count(),
                        step.repeats()))
                .toList();
        return new PathReport(path.expression(), path.hold(), hops);
    }

    /** A line for each step, with the ids in a column. */
    public void print(Text text, String indent) {
        int edgeWidth =
                steps.stream().skip(1).mapToInt(hop -> hop.edge.length()).max().orElse(0);
        List<String> lines =
                steps.stream().map(hop -> Text.safe(line(hop, edgeWidth))).toList();
        int width = lines.stream().mapToInt(String::length).max().orElse(0);
        for (int i = 0; i < lines.size(); i++) {
            text.line(indent + pad(lines.get(i), width) + "  id " + steps.get(i).id);
        }
    }

    private static String line(Hop hop, int edgeWidth) {
        String target = (hop.count == 1 ? "" : Units.count(hop.count) + " x ") + hop.description;
        return hop.root != null
                ? target + " (root: " + hop.root + ")"
                : "  " + pad(hop.edge, edgeWidth) + " -> " + target;
    }

    private static String pad(String text, int width) {
        return text + " ".repeat(Math.max(0, width - text.length()));
    }

    /** A remark for a path that is not plainly strong, with a leading space; or nothing. */
    public String weakness() {
        return weakness(hold);
    }

    static String weakness(Reachability hold) {
        return switch (hold) {
            case STRONG -> "";
            case STACK -> " (only through a thread's frames)";
            case SOFT -> " (only softly: the GC frees it when memory runs short)";
            case WEAK, PHANTOM -> " (only weakly)";
            case FINALIZER -> " (only until it is finalized)";
        };
    }
}
