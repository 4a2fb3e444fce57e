package dev.heapglass.api;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One endpoint, with what the index says of it. In a path, {@code {name}} stands for one segment and a final
 * {@code {name...}} for all the rest.
 */
public final class Endpoint {
    final String method;
    final String path;
    final String summary;
    final Handler handler;
    final List<Param<?>> params = new ArrayList<>();
    final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    String example;

    /** Runs on a thread of its own and may block. It is interrupted when the client leaves. */
    public interface Handler {
        Reply handle(Request request) throws IOException, InterruptedException;
    }

    enum Trait {
        QUICK,
        BODY,
        STATIC,
        BROWSERS
    }

    private Endpoint(String method, String path, String summary, Handler handler) {
        this.method = method;
        this.path = path;
        this.summary = summary;
        this.handler = handler;
        this.example = path;
    }

    public static Endpoint get(String path, String summary, Handler handler) {
        return new Endpoint("GET", path, summary, handler);
    }

    public static Endpoint post(String path, String summary, Handler handler) {
        return new Endpoint("POST", path, summary, handler);
    }

    public static Endpoint delete(String path, String summary, Handler handler) {
        return new Endpoint("DELETE", path, summary, handler);
    }

    /** Any other parameter is a 400. {@code format=text|json} is implied, unless one of these is named {@code format}. */
    public Endpoint params(Param<?>... params) {
        this.params.addAll(List.of(params));
        return this;
    }

    /** The path and query that the index shows, as {@code /histogram?top=20}. The path itself by default. */
    public Endpoint example(String target) {
        example = target;
        return this;
    }

    /** The handler never waits for a walk, so it need not queue behind those that do. */
    public Endpoint quick() {
        traits.add(Trait.QUICK);
        return this;
    }

    public Endpoint takesBody() {
        traits.add(Trait.BODY);
        return this;
    }

    /** Serves files from the jar and nothing of the host: quick, unlisted, without a token, and deaf to any query. */
    public Endpoint staticFile() {
        traits.add(Trait.STATIC);
        return quick();
    }

    /** Takes precedence when the client accepts HTML and names no {@code format}, and is passed over otherwise. */
    public Endpoint forBrowsers() {
        traits.add(Trait.BROWSERS);
        return this;
    }

    boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** The values of the path's variables, if {@code requested} is this endpoint's path. */
    Optional<Map<String, String>> match(String requested) {
        String[] wanted = path.split("/", -1);
        String[] given = requested.split("/", path.endsWith("...}") ? wanted.length : -1);
        if (given.length != wanted.length) {
            return Optional.empty();
        }
        Map<String, String> variables = new HashMap<>();
        for (int i = 0; i < wanted.length; i++) {
            if (wanted[i].startsWith("{") && !given[i].isEmpty()) {
                variables.put(wanted[i].substring(1, wanted[i].length() - 1).replace("...", ""), given[i]);
            } else if (!wanted[i].equals(given[i])) {
                return Optional.empty();
            }
        }
        return Optional.of(variables);
    }
}
