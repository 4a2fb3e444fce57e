package dev.heapglass.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A forked JVM, spoken to in lines on stdin and stdout. Closing kills it, and fails the test if it had crashed. */
public final class Host implements AutoCloseable {
    private static final String LISTENING = "heapglass: listening on ";

    private final Process process;
    private final Thread reaper;
    private final PrintStream in;
    private final Lines out;
    private final Lines err;
    private Client client;
    private boolean exitExpected;

    Host(List<String> command, Map<String, String> environment) {
        process = Jdk.unchecked(() -> Jdk.builder(command, environment).start());
        reaper = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(reaper);
        in = new PrintStream(process.getOutputStream(), true, UTF_8);
        out = new Lines(process.getInputStream());
        err = new Lines(process.getErrorStream());
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public void send(String line) {
        in.println(line);
    }

    /** The next line of stdout. */
    public String readLine() {
        return out.next("");
    }

    /** Skips stdout up to a line that holds {@code text}, and returns that line. */
    public String await(String text) {
        return out.next(text);
    }

    /** The same for stderr. */
    public String awaitError(String text) {
        return err.next(text);
    }

    /** Sends a line and reads one. */
    public String ask(String line) {
        send(line);
        return readLine();
    }

    /** All of stdout so far. */
    public List<String> stdout() {
        return out.all();
    }

    public List<String> stderr() {
        return err.all();
    }

    /** Waits for the agent's line on stderr. */
    public synchronized Client client() {
        if (client == null) {
            String line = err.next("heapglass: ");
            if (!line.startsWith(LISTENING)) {
                throw new AssertionError(line);
            }
            client = new Client(line.substring(LISTENING.length()));
        }
        return client;
    }

    /** Runs the real {@code attach} command, on a free port. */
    public synchronized Client attach(String options) {
        client = new Client(Jdk.cli("attach", Long.toString(pid()), "port=0," + options)
                .ok()
                .strip());
        return client;
    }

    /** Runs the real {@code stop} command. */
    public void stop() {
        Jdk.cli("stop", Long.toString(pid())).ok();
    }

    /** The body of a GET that must succeed. */
    public String text(String target) {
        return client().text(target);
    }

    public JsonNode json(String target) {
        return client().json(target);
    }

    /** Our histogram, read from its text. */
    public Rows histogram() {
        return Rows.parse(text("/histogram"));
    }

    /** {@code jmap -histo:live}, which runs a full GC. */
    public Rows jmapLive() {
        return Rows.parse(jmap("-histo:live"));
    }

    public String jmap(String option) {
        return Jdk.run(Jdk.tool("jmap"), "-J-XX:TieredStopAtLevel=1", option, Long.toString(pid()))
                .ok();
    }

    /** As {@code jcmd("GC.run")}. */
    public String jcmd(String command) {
        return Jdk.run(Jdk.tool("jcmd"), "-J-XX:TieredStopAtLevel=1", Long.toString(pid()), command)
                .ok();
    }

    /** Closes stdin, waits for the JVM to end and returns its exit code. */
    public int awaitExit() {
        exitExpected = true;
        in.close();
        if (!Jdk.unchecked(() -> process.waitFor(Jdk.PATIENCE.toSeconds(), TimeUnit.SECONDS))) {
            throw failure("did not exit");
        }
        out.awaitEnd();
        err.awaitEnd();
        return process.exitValue();
    }

    @Override
    public void close() {
        boolean died = !exitExpected && !process.isAlive() && process.exitValue() != 0;
        process.destroyForcibly().onExit().join();
        Runtime.getRuntime().removeShutdownHook(reaper);
        Path crashLog = Jdk.TEST_CLASSES.resolveSibling("hs_err_pid" + pid() + ".log");
        if (Files.exists(crashLog)) {
            throw failure("crashed; see " + crashLog);
        } else if (died) {
            throw failure("died with code " + process.exitValue());
        }
    }

    private AssertionError failure(String what) {
        return new AssertionError("the host " + what + "\nstdout:\n" + out.tail() + "\nstderr:\n" + err.tail());
    }

    /** A stream that is always drained, with a cursor for the test. */
    private final class Lines {
        private final List<String> lines = new ArrayList<>();
        private volatile boolean ended;
        private int cursor;

        Lines(InputStream stream) {
            Thread reader = new Thread(() -> drain(stream));
            reader.setDaemon(true);
            reader.start();
        }

        private void drain(InputStream stream) {
            try (BufferedReader reader = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
                for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                    add(line);
                }
            } catch (IOException e) {
                // Killing the process closes its streams.
            }
            synchronized (this) {
                ended = true;
                notifyAll();
            }
        }

        private synchronized void add(String line) {
            lines.add(line);
            notifyAll();
        }

        String next(String text) {
            String line = Jdk.unchecked(() -> find(text));
            if (line == null) {
                throw failure((ended ? "ended before it printed '" : "did not print '") + text + "'");
            }
            return line;
        }

        private synchronized String find(String text) throws InterruptedException {
            long end = System.nanoTime() + Jdk.PATIENCE.toNanos();
            while (cursor < lines.size() || (!ended && end - System.nanoTime() > 0)) {
                if (cursor == lines.size()) {
                    wait(1000);
                } else if (lines.get(cursor++).contains(text)) {
                    return lines.get(cursor - 1);
                }
            }
            return null;
        }

        void awaitEnd() {
            Jdk.await("the host's output ends", () -> ended);
        }

        synchronized List<String> all() {
            return List.copyOf(lines);
        }

        synchronized String tail() {
            return String.join("\n", lines.subList(Math.max(0, lines.size() - 40), lines.size()));
        }
    }
}
