package dev.heapglass.graph;

import dev.heapglass.memory.NativeRuns;

/** A run of a graph's objects in arrays, for a pass over all of them. The pass may overwrite the arrays. */
public final class Block {
    public static final int LENGTH = NativeRuns.LENGTH;

    public final int[] parents = new int[LENGTH];
    public final int[] labels = new int[LENGTH];
    public final int[] types = new int[LENGTH];
    public final long[] bytes = new long[LENGTH];

    private final Graph graph;

    public Block(Graph graph) {
        this.graph = graph;
    }

    /** Loads the objects from {@code start}, a multiple of {@link #LENGTH}, and returns how many there are. */
    public int load(int start) {
        graph.edges().read(start, parents, labels);
        return graph.objects().read(start, types, bytes);
    }
}
