package dev.heapglass.layout;

import dev.heapglass.walk.WalkSummary;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Where the bytes of a live heap go, and how many it would need in other JVMs. Holds no class.
 *
 * @param models this JVM's first, then the others
 * @param live every class with a live instance, those with most padding first
 * @param chosen the classes that were asked for, with their slots, in the same order
 */
public record HeapLayout(WalkSummary walk, List<ObjectModel> models, List<ClassSpace> live, List<ClassSpace> chosen) {
    public long total(ToLongFunction<ClassSpace> figure) {
        return live.stream().mapToLong(figure).sum();
    }
}
