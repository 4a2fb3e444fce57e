package dev.heapglass.api;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The head of an HTTP request, decoded.
 *
 * @param headers by lower-case name; the values of a repeated header are joined by commas
 */
public record Call(String method, String path, Map<String, List<String>> query, Map<String, String> headers) {
    Optional<String> header(String name) {
        return Optional.ofNullable(headers.get(name));
    }

    boolean wantsJson() {
        return query.containsKey("format")
                ? query.get("format").contains("json")
                : accepts("application/json") || accepts("application/problem+json") || accepts("application/x-ndjson");
    }

    boolean wantsPage() {
        return !query.containsKey("format") && accepts("text/html");
    }

    private boolean accepts(String type) {
        return header("accept").orElse("").toLowerCase(Locale.ROOT).contains(type);
    }
}
