package dev.heapglass.graph;

import dev.heapglass.base.Progress;
import dev.heapglass.memory.Columns;
import dev.heapglass.refs.Reachability;
import dev.heapglass.walk.WalkedClass;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The objects and edges of one walk, off the heap: 12 bytes an object and 12 for each extra edge. It holds no live object
 * and never changes, so any thread may read it, but none while or after it is closed.
 *
 * <p>Objects have the ids from 1 to {@code size() - 1}. Each also holds the mirror of its type, an edge that is mostly
 * left out of {@link #edges}.
 */
public final class Graph implements AutoCloseable {
    /** The source of the edges to the roots. */
    public static final int ROOT = 0;

    private final Columns columns;
    private final Edges edges;
    private final TypesAndSizes objects;
    private final Classes classes;
    private final NavigableMap<Integer, Reachability> holdByFirstId;
    private final int strongEnd;
    private final Map<Integer, String> threadNames;
    private final Map<Probe, Notes> notes;

    Graph(
            Columns columns,
            Edges edges,
            TypesAndSizes objects,
            Classes classes,
            NavigableMap<Integer, Reachability> holdByFirstId,
            Map<Integer, String> threadNames,
            Map<Probe, Notes> notes) {
        this.columns = columns;
        this.edges = edges;
        this.objects = objects;
        this.classes = classes;
        this.holdByFirstId = holdByFirstId;
        this.threadNames = threadNames;
        this.notes = notes;
        strongEnd = holdByFirstId.entrySet().stream()
                .filter(run -> run.getValue() != Reachability.STRONG)
                .mapToInt(Map.Entry::getKey)
                .findFirst()
                .orElse(edges.size());
    }

    /** The number of objects, plus one for the root. */
    public int size() {
        return edges.size();
    }

    public Edges edges() {
        return edges;
    }

    TypesAndSizes objects() {
        return objects;
    }

    public Classes classes() {
        return classes;
    }

    /** An index into {@link #classes}. */
    public int type(int object) {
        return objects.type(object);
    }

    public WalkedClass classOf(int object) {
        return classes.get(type(object));
    }

    public long shallowBytes(int object) {
        return objects.bytes(object);
    }

    /** Scans for the objects of the types that are true in {@code types}: about a millisecond for each million. */
    public void forEachInstance(boolean[] types, IntConsumer instance) {
        objects.forEachOf(types, instance);
    }

    public Reachability hold(int object) {
        return object < strongEnd
                ? Reachability.STRONG
                : Objects.requireNonNull(holdByFirstId.floorEntry(object)).getValue();
    }

    /** Null unless {@code object} is a platform thread. */
    public @Nullable String threadName(int object) {
        return threadNames.get(object);
    }

    public Set<Probe> probes() {
        return notes.keySet();
    }

    /** What {@code probe}, one of {@link #probes}, read. */
    public Notes notes(Probe probe) {
        return Objects.requireNonNull(notes.get(probe), "this graph was built without that probe");
    }

    /** Charges what a reader is about to build on the heap to the budget, and ends the reader if it was cancelled. */
    public void reserveHeap(long bytes) {
        Progress.checkThisThread();
        columns.budget().takeHeap(bytes);
    }

    /** Columns for a computation over this graph, under its budget. The caller closes them. */
    public Columns newColumns() {
        return columns.sibling();
    }

    @Override
    public void close() {
        columns.close();
    }
}
