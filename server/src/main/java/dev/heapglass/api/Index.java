package dev.heapglass.api;

import dev.heapglass.report.Json;
import dev.heapglass.report.Text;
import java.util.List;

/** {@code GET /}: the route table, for people. */
final class Index {
    private final List<Route> routes;
    private final String version;
    private final Curl curl;

    Index(List<Route> routes, String version, Curl curl) {
        this.routes = routes.stream().filter(r -> !r.is(Route.Trait.STATIC)).toList();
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
                "endpoints", routes.stream().map(Index::describe));
    }

    private static Object describe(Route route) {
        return Json.object(
                "method", route.method,
                "path", route.path,
                "summary", route.summary,
                "example", route.example,
                "parameters",
                        route.params.stream()
                                .map(p -> Json.object("name", p.name(), "help", p.help(), "expects", p.expects())));
    }

    private void text(Text out) {
        out.format(
                "heapglass %s in process %d, Java %s",
                version, ProcessHandle.current().pid(), Runtime.version());
        out.line("Replies are text; add format=json for JSON.");
        for (Route route : routes) {
            out.blank().line(route.method + " " + route.path).line("    " + route.summary);
            int width =
                    route.params.stream().mapToInt(p -> p.name().length()).max().orElse(0);
            for (Param<?> param : route.params) {
                String padding = " ".repeat(width - param.name().length());
                out.format("      %s=%s  %s (%s)", param.name(), padding, param.help(), param.expects());
            }
            out.line("    " + curl.command(curlOptions(route), route.example));
        }
    }

    private static String curlOptions(Route route) {
        if (route.is(Route.Trait.BODY)) {
            return "--data-binary @FILE ";
        }
        return route.method.equals("GET") ? "" : "-X " + route.method + " ";
    }
}
