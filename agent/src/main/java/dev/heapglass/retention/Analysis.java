package dev.heapglass.retention;

import dev.heapglass.base.Progress;
import dev.heapglass.graph.Graph;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;

/**
 * A graph with its dominators, shortest paths and places: 8 bytes an object on top of the graph, and some 60 for each
 * shared object while it is built. Any thread may read it, but none while or after it is closed.
 */
public final class Analysis implements AutoCloseable {
    /** A heap of such variety that its places would pass their limit is folded again, to the next depth. */
    private static final int[] DEPTHS = {64, 16, 8, 4, 1};

    private static final int MIN_PLACES_LIMIT = 400_000;
    private static final int OBJECTS_PER_PLACE = 32;

    private final Graph graph;
    private final Columns columns;
    private final Columns placeColumns;
    private final Dominators dominators;
    private final ShortestPaths paths;
    private final Names names;
    private final Places places;
    private final HolderPaths holders;

    /** Takes over {@code graph}, which needs the notes of {@link JdkProbe}, and closes it if this fails. */
    public Analysis(Graph graph, Progress progress) {
        this.graph = graph;
        columns = graph.newColumns();
        placeColumns = graph.newColumns();
        try {
            Role[] roles = Role.of(graph.classes());
            NativeInts retained = columns.zeros(graph.size());
            NativeInts placeByObject = columns.zeros(graph.size());
            try (Columns scratch = graph.newColumns()) {
                progress.report("finding shared objects", 0, 4);
                Skeleton skeleton = new Skeleton(graph, roles, columns, scratch, retained, placeByObject, progress);
                progress.report("finding dominators", 1, 4);
                dominators = new Dominators(graph, skeleton, retained, columns, progress);
                progress.report("finding shortest paths", 2, 4);
                paths = new ShortestPaths(graph, skeleton, columns, progress);
            }
            progress.report("merging paths", 3, 4);
            Columns.clear(retained);
            dominators.sumRetainedSizes(progress);
            names = new Names(graph, roles, paths, columns);
            places = place(roles, placeByObject, progress);
            holders = new HolderPaths(graph, paths, places, names);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    private Places place(Role[] roles, NativeInts placeByObject, Progress progress) {
        for (int attempt = 0; ; attempt++) {
            int limit = attempt == DEPTHS.length - 1
                    ? Integer.MAX_VALUE
                    : Math.max(MIN_PLACES_LIMIT, graph.size() / OBJECTS_PER_PLACE);
            Columns.clear(placeByObject);
            Places tree = new Places(placeColumns, placeByObject);
            try (Columns scratch = graph.newColumns()) {
                Folding folding = new Folding(graph, roles, names, tree, DEPTHS[attempt], scratch);
                if (new Placement(graph, roles, paths, dominators, folding, tree, placeByObject, scratch)
                        .run(limit, progress)) {
                    return tree;
                }
            }
            placeColumns.close();
        }
    }

    /** Lets a long loop be cancelled. */
    static void tick(Progress progress, int index) {
        if ((index & 0x3FFF) == 0) {
            progress.checkCancelled();
        }
    }

    public Graph graph() {
        return graph;
    }

    public Dominators dominators() {
        return dominators;
    }

    public ShortestPaths paths() {
        return paths;
    }

    public Places places() {
        return places;
    }

    public Names names() {
        return names;
    }

    public HolderPaths holders() {
        return holders;
    }

    @Override
    public void close() {
        placeColumns.close();
        columns.close();
        graph.close();
    }
}
