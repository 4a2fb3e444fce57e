package dev.heapglass.walk;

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

        @Override
        void close();
    }
}
