package dev.heapglass.launch;

import dev.heapglass.jdk.AgentProperties;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the command line can learn of the agent. It is kept in the JVM's agent properties, which an attached tool can read
 * and which, unlike system properties, the host does not see.
 */
public final class Status {
    /** Present while the agent listens. */
    public static final String URL = "heapglass.url";
    /** The options that it was started with. */
    public static final String OPTIONS = "heapglass.options";

    public static final String TOKEN_FILE = "heapglass.tokenFile";
    public static final String TLS_CERT = "heapglass.tlsCert";
    /** Why the last start failed. */
    public static final String ERROR = "heapglass.error";

    private Status() {}

    static void listening(String url, String text, Options options) {
        stopped();
        put(TOKEN_FILE, options.tokenFile());
        put(TLS_CERT, options.tlsCert());
        AgentProperties.get().setProperty(OPTIONS, text);
        AgentProperties.get().setProperty(URL, url);
    }

    static void failed(String reason) {
        AgentProperties.get().setProperty(ERROR, reason);
    }

    static void stopped() {
        for (String key : new String[] {URL, OPTIONS, TOKEN_FILE, TLS_CERT, ERROR}) {
            AgentProperties.get().remove(key);
        }
    }

    private static void put(String key, @Nullable Path file) {
        if (file != null) {
            AgentProperties.get().setProperty(key, file.toString());
        }
    }
}
