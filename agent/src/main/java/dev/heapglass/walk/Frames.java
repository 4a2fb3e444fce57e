package dev.heapglass.walk;

import java.util.List;
import java.util.function.Consumer;

/** The source of what threads hold in their frames. */
public interface Frames {
    /** Called as an attempt starts, so that busy threads can publish while fields are traced. */
    Reading begin();

    /** The frames for one attempt. Used by the thread that leads the walk. */
    interface Reading extends AutoCloseable {
        /** Called once fields are traced, before the first {@link #locals}. May wait briefly for busy threads. */
        void awaitBusyThreads();

        /** Hands over what the frames of {@code thread}, platform or virtual, hold. Called once per reached thread. */
        void locals(Thread thread, Consumer<Object> local);

        /** How well the frames of the threads given to {@link #locals} were seen. Also works after {@link #close}. */
        default Seen seen() {
            return new Seen(false, 0, 0, 0, List.of());
        }

        @Override
        void close();
    }

    /**
     * How well a walk saw the threads.
     *
     * @param publishing whether platform threads publish their locals
     * @param waitedMillis how long the walk waited for busy threads
     * @param virtualThreadsRead the virtual threads whose frames are current; they are not listed
     * @param virtualThreadsUnlisted those that were not seen, beyond the thousand that are listed
     */
    record Seen(
            boolean publishing,
            long waitedMillis,
            long virtualThreadsRead,
            long virtualThreadsUnlisted,
            List<ThreadFrames> threads) {}
}
