package dev.heapglass.api;

import java.util.List;

/**
 * The endpoints of one feature, and its state. It is constructed when the first client connects, or at start-up if the
 * {@code cards} or {@code watch} option is set; either way before any walk. A constructor must be cheap unless its own
 * option asks for work.
 */
public interface Endpoints extends AutoCloseable {
    /** Asked once, when the first client connects. */
    List<Endpoint> endpoints();

    /** Ends the feature's threads and frees what it holds. No handler and no job is running. */
    @Override
    default void close() {}
}
