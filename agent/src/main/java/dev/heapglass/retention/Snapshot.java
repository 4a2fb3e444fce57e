package dev.heapglass.retention;

import dev.heapglass.walk.ClassTotal;
import dev.heapglass.walk.WalkSummary;
import dev.heapglass.walk.WalkedClass;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A summary of one graph, small enough to keep on the heap: totals by class name, by loader and by holder. */
public record Snapshot(
        String name,
        WalkSummary walk,
        long directBytes,
        Map<String, Count> byClass,
        Map<String, Count> byLoader,
        HolderTree holders) {

    /** Some instances and their shallow size. */
    public record Count(long instances, long bytes) {}

    public static Snapshot of(String name, Analysis analysis, List<ClassTotal> classes, WalkSummary walk) {
        return new Snapshot(
                name,
                walk,
                analysis.places().heldDirectBytes(Places.TOP),
                sum(classes, WalkedClass::name),
                sum(classes, WalkedClass::loader),
                HolderTree.of(analysis));
    }

    private static Map<String, Count> sum(List<ClassTotal> classes, Function<WalkedClass, String> key) {
        return classes.stream()
                .collect(Collectors.toUnmodifiableMap(
                        total -> key.apply(total.type()),
                        total -> new Count(total.instances(), total.bytes()),
                        (a, b) -> new Count(a.instances + b.instances, a.bytes + b.bytes)));
    }
}
