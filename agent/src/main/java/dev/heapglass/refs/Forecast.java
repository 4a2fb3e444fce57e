package dev.heapglass.refs;

/** What one attempt at a walk finds out about one GC. */
public interface Forecast {
    /** For the walk. */
    ReferenceProcessing processing();

    /** False if the walk ended before every reference had its verdict. */
    boolean isSettled();
}
