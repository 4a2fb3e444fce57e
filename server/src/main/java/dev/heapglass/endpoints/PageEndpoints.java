package dev.heapglass.endpoints;

import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Problem;
import dev.heapglass.api.Reply;
import java.io.InputStream;
import java.util.List;

/** The page for browsers: static files, which call the same endpoints as any other client. */
public final class PageEndpoints implements Endpoints {
    private static final String DIRECTORY = "/dev/heapglass/page/";

    /** With no Trusted Types policy, the browser itself refuses to parse any string as markup or script. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    @Override
    public List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get("/", "", request -> file("index.html").header("Content-Security-Policy", POLICY))
                        .staticFile()
                        .forBrowsers(),
                Endpoint.get("/page/{file...}", "", request -> asset(request.path("file")))
                        .staticFile());
    }

    private static Reply asset(String name) {
        if (!name.matches("([a-z]+/)?[a-z0-9-]+(\\.min)?\\.(js|css|svg)")) {
            throw notFound(name);
        }
        return file(name);
    }

    private static Reply file(String name) {
        String type = switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "html" -> "text/html";
            case "css" -> "text/css";
            case "svg" -> "image/svg+xml";
            default -> "text/javascript";
        };
        return Reply.bytes(type + "; charset=utf-8", out -> {
            try (InputStream in = PageEndpoints.class.getResourceAsStream(DIRECTORY + name)) {
                if (in == null) {
                    throw notFound(name);
                }
                in.transferTo(out);
            }
        });
    }

    private static Problem notFound(String name) {
        return new Problem(404, "the page has no file " + name);
    }
}
