package dev.heapglass.api;

import dev.heapglass.report.Json;
import dev.heapglass.report.Text;
import java.util.List;

/** {@code GET /}: the endpoint table, for people. */
final class Index {
    private final List<Endpoint> endpoints;
    private final String version;
    private final Curl curl;

    Index(List<Endpoint> endpoints, String version, Curl curl) {
        this.endpoints =
                endpoints.stream().filter(r -> !r.is(Endpoint.Trait.STATIC)).toList();
        this.version = version;
        this.curl = curl;
    }

    Reply reply() {
        return Reply.of(this::json, this::text);
    }

    private Object json() {
        return Json.object(
                "name", "heapglass",
                "version", version,
                "pid", ProcessHandle.current().pid(),
                "java", Runtime.version().toString(),
                "endpoints", endpoints.stream().map(Index::describe));
    }

    private static Object describe(Endpoint endpoint) {
        return Json.object(
                "method", endpoint.method,
                "path", endpoint.path,
                "summary", endpoint.summary,
                "example", endpoint.example,
                "parameters",
                        endpoint.params.stream()
                                .map(p -> Json.object("name", p.name(), "help", p.help(), "expects", p.expects())));
    }

    private void text(Text out) {
        out.format(
                "heapglass %s in process %d, Java %s",
                version, ProcessHandle.current().pid(), Runtime.version());
        out.line("Replies are text; add format=json for JSON.");
        for (Endpoint endpoint : endpoints) {
            out.blank().line(endpoint.method + " " + endpoint.path).line("    " + endpoint.summary);
            int width = endpoint.params.stream()
                    .mapToInt(p -> p.name().length())
                    .max()
                    .orElse(0);
            for (Param<?> param : endpoint.params) {
                String padding = " ".repeat(width - param.name().length());
                out.format("      %s=%s  %s (%s)", param.name(), padding, param.help(), param.expects());
            }
            out.line("    " + curl.command(curlOptions(endpoint), endpoint.example));
        }
    }

    private static String curlOptions(Endpoint endpoint) {
        if (endpoint.is(Endpoint.Trait.BODY)) {
            return "--data-binary @FILE ";
        }
        return endpoint.method.equals("GET") ? "" : "-X " + endpoint.method + " ";
    }
}
