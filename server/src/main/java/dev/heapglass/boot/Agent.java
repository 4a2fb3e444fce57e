package dev.heapglass.boot;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one agent of this JVM. The application's loader keeps this class for good, from whichever jar came first, so it
 * knows nothing of the rest but a name, and its requests must stay as they are in later releases.
 */
public final class Agent {
    /** The request to stop. */
    public static final String STOP = "stop";

    private static final String[] INTERNALS = {
        "java.lang",
        "java.lang.invoke",
        "java.lang.ref",
        "jdk.internal.access",
        "jdk.internal.misc",
        "jdk.internal.reflect",
        "jdk.internal.vm"
    };

    private static @Nullable Closeable running;

    private Agent() {}

    /** The request to start from {@code jar}, which may be newer than this class. Options alone are a request too. */
    public static String startRequest(File jar, String options) {
        return options + '\n' + jar;
    }

    /** The jar that this class came from. */
    public static File ownJar() {
        return new File(URI.create(
                Agent.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    static synchronized void load(String request, Instrumentation instrumentation, boolean attached)
            throws IOException, ReflectiveOperationException {
        if (attached && request.equals(STOP)) {
            stop();
        } else if (running != null) {
            System.err.println("heapglass: already running, so this second copy is ignored");
        } else if (attached || !isTool()) {
            int end = attached ? request.indexOf('\n') : -1;
            File jar = end < 0 ? ownJar() : new File(request.substring(end + 1));
            start(jar, end < 0 ? request : request.substring(0, end), instrumentation, attached);
        }
    }

    private static void start(File jar, String options, Instrumentation instrumentation, boolean attached)
            throws IOException, ReflectiveOperationException {
        ClassLoader loader = new PrivateLoader(jar);
        Map<String, Set<Module>> opens = new HashMap<>();
        for (String name : INTERNALS) {
            opens.put(name, Set.of(loader.getUnnamedModule()));
        }
        instrumentation.redefineModule(Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        running = (Closeable) loader.loadClass("dev.heapglass.launch.Launch")
                .getMethod("start", String.class, Instrumentation.class, boolean.class)
                .invoke(null, options, instrumentation, attached);
    }

    private static void stop() throws IOException {
        Closeable agent = running;
        running = null;
        if (agent != null) {
            agent.close();
        }
    }

    /** Whether this JVM is one of the JDK's tools, or our command line, which {@code JAVA_TOOL_OPTIONS} reaches too. */
    private static boolean isTool() throws IOException {
        String mainModule = System.getProperty("jdk.module.main", "");
        if (System.getProperty("application.home") != null
                && (mainModule.startsWith("jdk.") || mainModule.startsWith("java."))) {
            return true;
        }
        String classPath = System.getProperty("java.class.path", "");
        return System.getProperty("sun.java.command", "").startsWith(classPath)
                && new File(classPath).getCanonicalFile().equals(ownJar().getCanonicalFile());
    }
}
