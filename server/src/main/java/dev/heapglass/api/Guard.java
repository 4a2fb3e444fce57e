package dev.heapglass.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps out callers without the token, and web pages that make the user's browser call us. */
final class Guard {
    /** With any port, which a tunnel changes. */
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)])(:\\d+)?");

    private static final String BEARER = "Bearer ";

    private final @Nullable String token;

    Guard(@Nullable String token) {
        this.token = token;
    }

    /** A page can point its own DNS name at our port and so become same-origin. It cannot know the token. */
    void checkHost(Call call) {
        String host = call.header("host").orElse("localhost");
        if (token == null && !LOOPBACK.matcher(host).matches()) {
            throw new Problem(403, "Host '" + host + "' is refused: use localhost or 127.0.0.1, or set tokenFile");
        }
    }

    /** For everything but static files. */
    void checkCaller(Call call) {
        String site = call.header("sec-fetch-site").orElse("none");
        String host = call.header("host").orElse("");
        boolean ownOrigin = call.header("origin")
                .map(origin -> origin.equalsIgnoreCase("http://" + host) || origin.equalsIgnoreCase("https://" + host))
                .orElse(true);
        if (!ownOrigin || !(site.equals("none") || site.equals("same-origin"))) {
            throw new Problem(403, "a request from another web page is refused: type the address, or use curl");
        }
        if (token != null && !bears(call.header("authorization").orElse(""), token)) {
            throw new Problem(
                    401,
                    "the token is missing or wrong: send 'Authorization: Bearer <the contents of tokenFile>'",
                    Map.of("WWW-Authenticate", "Bearer realm=\"heapglass\""));
        }
    }

    /** The time of {@code isEqual} depends only on the length of its first argument, which the caller chose. */
    private static boolean bears(String authorization, String token) {
        return authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && MessageDigest.isEqual(
                        authorization.substring(BEARER.length()).strip().getBytes(UTF_8), token.getBytes(UTF_8));
    }
}
