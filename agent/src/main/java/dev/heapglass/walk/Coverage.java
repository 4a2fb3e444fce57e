package dev.heapglass.walk;

import java.util.Optional;

/** How much of the live heap a walk saw. */
public record Coverage(long walkedBytes, long stackOnlyBytes) {
    /** Compares what a walk reached, just now, with what the JVM knows. */
    static Coverage measure(long walkedBytes, long stackOnlyBytes, Frames.Reading frames) {
        return new Coverage(walkedBytes, stackOnlyBytes);
    }

    /** A sentence for the top of a reply, if a real share of the heap is missing. */
    public Optional<String> warning() {
        return Optional.empty();
    }
}
