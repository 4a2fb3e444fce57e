package dev.heapglass.retention;

import dev.heapglass.base.Budgets;
import dev.heapglass.base.MemoryBudget;
import dev.heapglass.base.Progress;
import dev.heapglass.graph.GraphBuilder;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.refs.Reachability;
import dev.heapglass.walk.WalkedClass;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** A graph that a test makes edge by edge, as a walk would. */
final class BuiltGraph {
    final MemoryBudget budget = Budgets.ample();
    final long unspentBytes = budget.nativeBytesLeft();
    private final GraphBuilder builder = new GraphBuilder(budget, 0, Set.of(JdkProbe.values()));
    private final Map<Class<?>, WalkedClass> types = new HashMap<>();
    private int last;

    /** Adds an object of the class of {@code sample}, and returns its id. */
    int add(int from, int label, Object sample, long bytes) {
        edge(from, label, ++last);
        WalkedClass type = types.computeIfAbsent(
                sample.getClass(),
                key -> new WalkedClass(
                        types.size(),
                        key.getName(),
                        null,
                        JdkClasses.isJdk(key),
                        true,
                        "app",
                        new WeakReference<>(key)));
        builder.object(last, () -> sample, type, bytes);
        return last;
    }

    void edge(int from, int label, int to) {
        builder.edges(1, new int[] {from}, new int[] {label}, new int[] {to});
    }

    void hold(Reachability hold) {
        builder.hold(hold);
    }

    Analysis analyse() {
        return new Analysis(builder.build(), new Progress());
    }
}
