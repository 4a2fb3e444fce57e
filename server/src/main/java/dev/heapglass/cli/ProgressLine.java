package dev.heapglass.cli;

import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Shows the agent's progress on stderr while a reply is awaited: in place on a terminal, and otherwise now and then. */
final class ProgressLine {
    private static final String ERASE = "\r\033[K";
    private static final int POLL_MILLIS = 500;
    private static final int POLLS_PER_LOGGED_LINE = 10;

    private ProgressLine() {}

    /** Ending this process closes the connection, which cancels the walk. */
    static InputStream get(AgentClient client, String target) throws IOException, InterruptedException {
        FutureTask<InputStream> reply = new FutureTask<>(() -> client.open("GET", target));
        new Thread(reply).start();
        boolean terminal = isTerminal();
        try {
            for (int poll = 0; ; poll++) {
                try {
                    return reply.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException e) {
                    if (terminal || poll % POLLS_PER_LOGGED_LINE == 1) {
                        show(client.text("GET", "/progress"), terminal);
                    }
                }
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Failure failure) {
                throw failure;
            }
            throw new IOException(e.getCause());
        } finally {
            System.err.print(terminal ? ERASE : "");
        }
    }

    private static void show(String progress, boolean terminal) {
        if (!progress.equals("idle")) {
            System.err.print(terminal ? ERASE + progress + " (Ctrl-C cancels)" : progress + "\n");
        }
    }

    /** JDK 22 to 24 have a console even when output is redirected, and a method that tells. */
    @SuppressWarnings("SystemConsoleNull") // That method is asked too.
    private static boolean isTerminal() {
        Console console = System.console();
        try {
            return console != null
                    && (boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException e) {
            return true;
        }
    }
}
