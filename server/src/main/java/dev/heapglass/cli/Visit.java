package dev.heapglass.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The agent for the length of one command: the one that runs already, or one that is stopped again, even on Ctrl-C. */
final class Visit implements AutoCloseable {
    private final Target target;
    private boolean mustStop;

    Visit(Target target) throws IOException {
        this.target = target;
        if (target.url().isEmpty()) {
            Runtime.getRuntime().addShutdownHook(new Thread(this::abandon));
            start();
        }
    }

    private void abandon() {
        Main.interrupted = true;
        close();
    }

    private synchronized void start() throws IOException {
        target.start("port=0");
        mustStop = true;
    }

    AgentClient client(@Nullable Path tokenFile) throws IOException {
        return target.client(tokenFile);
    }

    @Override
    public synchronized void close() {
        try {
            if (mustStop) {
                mustStop = false;
                target.stop();
            }
        } catch (IOException | Failure e) {
            Main.tell("could not stop the agent again: " + e.getMessage());
        }
    }
}
