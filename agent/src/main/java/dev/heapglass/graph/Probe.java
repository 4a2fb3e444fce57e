package dev.heapglass.graph;

/**
 * Reads one number from each live object of some classes while a graph is built, since the graph cannot go back to them.
 * Called on any walker thread. It must neither keep the object nor run its code. Probes are told apart by {@code equals}.
 */
public interface Probe {
    /** What {@link #read} returns to have nothing noted. */
    long NOTHING = Long.MIN_VALUE;

    /** Asked once for each class that has instances. */
    boolean appliesTo(Class<?> type);

    long read(Object object);
}
