package dev.heapglass.api;

import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A request whose parameters have been checked against its endpoint. */
public final class Request {
    private final Map<String, String> path;
    private final Map<String, Object> values;
    private final InputStream body;
    private final Curl curl;

    Request(Map<String, String> path, Map<String, Object> values, InputStream body, Curl curl) {
        this.path = path;
        this.values = values;
        this.body = body;
        this.curl = curl;
    }

    @SuppressWarnings("unchecked") // The endpoint's parameter of this name parsed the value.
    public <T> Optional<T> get(Param<T> param) {
        return Optional.ofNullable((T) values.get(param.name()));
    }

    public <T> T get(Param<T> param, T fallback) {
        return get(param).orElse(fallback);
    }

    /** The value, or a 400 that asks for it. */
    public <T> T require(Param<T> param) {
        return get(param)
                .orElseThrow(
                        () -> new Problem(400, "parameter '" + param.name() + "' is missing: use " + param.expects()));
    }

    /** The text that stood for {@code {name}} in the endpoint's path. */
    public String path(String name) {
        return Objects.requireNonNull(path.get(name), name);
    }

    /** That text as {@code param}, which has the same name, parses it; or a 400. */
    public <T> T path(Param<T> param) {
        return param.parse(path(param.name()));
    }

    /** A command that this client can paste to GET {@code target}, a path with its query encoded. */
    public String curl(String target) {
        return curl.command("", target);
    }

    Curl curl() {
        return curl;
    }

    /** Empty unless the endpoint {@link Endpoint#takesBody}. */
    public InputStream body() {
        return body;
    }
}
