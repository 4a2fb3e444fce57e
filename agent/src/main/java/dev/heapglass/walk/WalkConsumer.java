package dev.heapglass.walk;

import dev.heapglass.refs.ReferenceProcessing;
import org.jspecify.annotations.Nullable;

/**
 * What a caller wants from a walk besides class totals. A walk starts again when a GC moves what it has marked, and each
 * attempt gets a fresh consumer. The walk neither counts nor follows a consumer.
 */
public interface WalkConsumer {
    /** How to treat references; null for what a full GC on this JVM would do. Asked once. */
    default @Nullable ReferenceProcessing references() {
        return null;
    }

    /** Where to send the graph, if one is wanted. Asked once. A graph leaves the agent's own objects out. */
    default @Nullable GraphSink graph() {
        return null;
    }

    /** This attempt's result will not be returned: free what it took. */
    default void discard() {}
}
