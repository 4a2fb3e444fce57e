package dev.heapglass.launch;

import dev.heapglass.api.Api;
import dev.heapglass.base.AgentThread;
import dev.heapglass.base.Refusal;
import dev.heapglass.http.Port;
import dev.heapglass.http.Tls;
import dev.heapglass.inspect.Inspector;
import dev.heapglass.inspect.Settings;
import dev.heapglass.jdk.Admission;
import dev.heapglass.jdk.Admission.Cost;
import dev.heapglass.report.Text;
import java.io.Closeable;
import java.lang.instrument.Instrumentation;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A running agent: the first class in the private loader. Until a client connects it is little more than a socket. */
public final class Launch implements Closeable, Supplier<Api> {
    private final Port port;
    private final Inspector inspector;
    private final @Nullable String token;
    private final Thread exitHook;
    private @Nullable AllEndpoints allEndpoints;

    private Launch(Port port, Inspector inspector, @Nullable String token) {
        this.port = port;
        this.inspector = inspector;
        this.token = token;
        // HotSpot's exit waits 300 ms for a thread in native code, as one in a selector is.
        this.exitHook = new AgentThread("exit", new Runnable() {
            @Override
            public void run() {
                port.shutDown();
            }
        });
    }

    /** Prints one line on stderr: where it listens, or why not, in which case it returns null. Called by name. */
    public static @Nullable Closeable start(String text, Instrumentation instrumentation, boolean attached) {
        try {
            Options options = Options.parse(text, attached);
            requireModules();
            Cost cost = options.tlsCert() == null ? Cost.ATTACH : Cost.TLS_ATTACH;
            Launch launch;
            try (Admission.Claim claim = Admission.ofThisJvm().claim("start", attached ? cost : Cost.NONE)) {
                launch = open(options, instrumentation);
                claim.loaded();
            }
            Status.listening(launch.port.url(), text, options);
            System.err.println("heapglass: listening on " + launch.port.url());
            return launch;
        } catch (RuntimeException | LinkageError failure) {
            String reason =
                    Text.safe(failure instanceof Refusal ? String.valueOf(failure.getMessage()) : failure.toString());
            Status.failed(reason);
            System.err.println("heapglass: not started: " + reason);
            return null;
        }
    }

    /** Everything that the user can get wrong is checked before the host is touched. */
    private static Launch open(Options options, Instrumentation instrumentation) {
        Path tokenFile = options.tokenFile();
        String token = tokenFile == null ? null : TokenFile.read(tokenFile);
        InetSocketAddress address = address(options);
        Path cert = options.tlsCert();
        Path key = options.tlsKey();
        Port port = Port.bind(address, cert == null || key == null ? null : Tls.load(cert, key));
        Launch launch = null;
        try {
            launch = new Launch(port, new Inspector(instrumentation, options.settings()), token);
            launch.serve(options.settings());
            return launch;
        } catch (RuntimeException | Error failure) {
            port.close();
            if (launch != null) {
                launch.close();
            }
            throw failure;
        }
    }

    private static void requireModules() {
        for (String module : new String[] {"java.management", "jdk.management"}) {
            if (ModuleLayer.boot().findModule(module).isEmpty()) {
                throw Options.invalid("this runtime lacks the module " + module
                        + ": give java or jlink --add-modules jdk.management");
            }
        }
    }

    private static InetSocketAddress address(Options options) {
        InetAddress host;
        try {
            host = InetAddress.getByName(options.host());
        } catch (UnknownHostException e) {
            throw Options.invalid(
                    "unknown host '" + options.host() + "': use an address of this machine, as 127.0.0.1");
        }
        if (!host.isLoopbackAddress() && options.tokenFile() == null) {
            throw Options.invalid("host=" + options.host() + " would show the heap to the network: add tokenFile=FILE");
        }
        return new InetSocketAddress(host, options.port());
    }

    private void serve(Settings settings) {
        if (!settings.cardPackages().isEmpty() || settings.watch() != null) {
            allEndpoints = new AllEndpoints(inspector);
        }
        Runtime.getRuntime().addShutdownHook(exitHook);
        port.serve(this);
    }

    /** Called by the port's thread when the first client connects. */
    @Override
    public synchronized Api get() {
        if (allEndpoints == null) {
            allEndpoints = new AllEndpoints(inspector);
        }
        return new Api(allEndpoints.endpoints(), token, Version.get(), port.url());
    }

    /** Closes the port, ends every thread and restores the host's bytecode. */
    @Override
    public void close() {
        port.close();
        inspector.jobs().close();
        try {
            synchronized (this) {
                if (allEndpoints != null) {
                    allEndpoints.close();
                }
            }
        } finally {
            inspector.close();
            Status.stopped();
            Runtime.getRuntime().removeShutdownHook(exitHook);
        }
    }
}
