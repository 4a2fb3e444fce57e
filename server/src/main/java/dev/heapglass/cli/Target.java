package dev.heapglass.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.heapglass.boot.Agent;
import dev.heapglass.histogram.SavedHistogram;
import dev.heapglass.jdk.Release;
import dev.heapglass.launch.Status;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A JVM that this command is attached to. */
final class Target implements AutoCloseable {
    /** HotSpot's limit on one argument of an attach operation. */
    private static final int MAX_REQUEST_BYTES = 1024;

    private final JvmProcess process;
    private final VirtualMachine vm;
    private final File jar = Agent.ownJar();

    Target(long pid) throws IOException {
        process = new JvmProcess(pid);
        process.checkAttachable();
        try {
            vm = VirtualMachine.attach(Long.toString(pid));
        } catch (AttachNotSupportedException e) {
            throw String.valueOf(e.getMessage()).contains("does not support the attach mechanism")
                    ? process.attachDisabled()
                    : new Failure("JVM " + pid + " does not answer (" + e.getMessage()
                            + "): it may be hung, have attach disabled, or have lost its socket in /tmp");
        }
    }

    /** Where the agent listens, if it runs. */
    Optional<String> url() throws IOException {
        return status(Status.URL);
    }

    Optional<String> status(String key) throws IOException {
        return Optional.ofNullable(vm.getAgentProperties().getProperty(key));
    }

    Properties systemProperties() throws IOException {
        return vm.getSystemProperties();
    }

    /** Starts the agent, and returns its URL. */
    String start(String options) throws IOException {
        Properties properties = systemProperties();
        if (Release.isTooOld(properties)) {
            throw new Failure("JVM " + process.pid() + " runs Java " + properties.getProperty("java.version")
                    + ": heapglass needs 17 or later");
        }
        load(Agent.startRequest(jar, options));
        String reason = status(Status.ERROR).orElse("its stderr says why");
        return url().orElseThrow(() -> new Failure("not started in JVM " + process.pid() + ": " + reason));
    }

    void stop() throws IOException {
        load(Agent.STOP);
        if (url().isPresent()) {
            throw new Failure("the agent in JVM " + process.pid() + " did not stop: its stderr says why");
        }
    }

    /** A client of the running agent, with the given token or else the one that the agent read. */
    AgentClient client(@Nullable Path tokenFile) throws IOException {
        String url = url().orElseThrow(
                        () -> new Failure("heapglass is not running in JVM " + process.pid() + ": 'attach' starts it"));
        if (process.hasOwnNetwork()) {
            throw new Failure("JVM " + process.pid() + " has a network of its own: run this inside its container");
        }
        Optional<Path> token = tokenFile != null
                ? Optional.of(tokenFile)
                : status(Status.TOKEN_FILE).map(Path::of);
        return new AgentClient(url, token, status(Status.TLS_CERT).map(Path::of));
    }

    /** What {@code jmap -histo:live} prints, by the same operation. The manifest exports its package to us. */
    SavedHistogram liveHistogram() throws IOException {
        try (InputStream in = (InputStream) Class.forName("sun.tools.attach.HotSpotVirtualMachine")
                .getMethod("heapHisto", Object[].class)
                .invoke(vm, (Object) new Object[] {"-live"})) {
            return SavedHistogram.read(new BufferedReader(new InputStreamReader(in, UTF_8)));
        } catch (ReflectiveOperationException e) {
            throw new Failure("cannot take the histogram of JVM " + process.pid() + ": "
                    + (e.getCause() == null ? e : e.getCause()));
        }
    }

    private void load(String request) throws IOException {
        if ((jar + "=" + request).getBytes(UTF_8).length > MAX_REQUEST_BYTES) {
            throw new Failure("the options and the jar's path are too long for the JVM: use shorter paths");
        }
        try {
            vm.loadAgent(jar.getPath(), request);
        } catch (AgentLoadException | AgentInitializationException e) {
            String fix = String.valueOf(e.getMessage()).contains("EnableDynamicAgentLoading")
                    ? "restart it with that flag, or with -javaagent"
                    : "it needs the module java.instrument, and to read " + jar
                            + " as its own user and in its own container";
            throw new Failure("JVM " + process.pid() + " did not load the agent (" + e.getMessage() + "): " + fix);
        }
    }

    @Override
    public void close() throws IOException {
        vm.detach();
    }
}
