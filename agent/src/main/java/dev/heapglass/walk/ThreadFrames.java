package dev.heapglass.walk;

import org.jspecify.annotations.Nullable;

/**
 * How well a walk saw one thread's frames.
 *
 * @param ageMillis how long before the walk read them the thread published its locals; null if it did not
 */
public record ThreadFrames(
        long id,
        String name,
        boolean virtual,
        State frames,
        @Nullable Long ageMillis) {
    public enum State {
        /** They were read during the walk, or the thread is still blocked where it published them. */
        CURRENT,
        /** The thread has run on since it published them. What it held then is counted, unless it was collected. */
        STALE,
        UNSEEN,
        /** Not seen, but one of the JVM's own threads, which hold none of the host's data while they idle. */
        JVM
    }

    /** Its name; most virtual threads have none, and go by their number. */
    public String label() {
        return name.isEmpty() ? (virtual ? "virtual #" : "#") + id : name;
    }

    /** Whether the thread may hold data of the host's that the walk missed. */
    public boolean mayHideData() {
        return frames == State.STALE || frames == State.UNSEEN;
    }
}
