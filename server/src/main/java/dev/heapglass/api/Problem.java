package dev.heapglass.api;

import dev.heapglass.base.Refusal;
import dev.heapglass.report.Json;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** An error status with its cause and fix: one line of text, or RFC 9457's object for a JSON client. */
public final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final transient Map<String, String> headers;

    public Problem(int status, String detail) {
        this(status, detail, Map.of());
    }

    Problem(int status, String detail, Map<String, String> headers) {
        super(detail, null, false, false);
        this.status = status;
        this.headers = headers;
    }

    static Problem of(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof Problem problem) {
            return problem;
        } else if (failure instanceof Refusal refusal) {
            return new Problem(statusOf(refusal.kind()), message);
        } else if (failure instanceof CancellationException) {
            return new Problem(409, failure.getCause() == null ? message : "the walk was cancelled");
        } else if (failure instanceof OutOfMemoryError) {
            return new Problem(503, "the host has no memory for this reply: ask for less, as with top=20");
        }
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        StackTraceElement[] trace = cause.getStackTrace();
        return new Problem(500, "a bug in heapglass: " + cause + (trace.length > 0 ? " at " + trace[0] : ""));
    }

    private static int statusOf(Refusal.Kind kind) {
        return switch (kind) {
            case INVALID -> 400;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case CONFLICT -> 409;
            case GONE -> 410;
            case NO_MEMORY -> 503;
        };
    }

    Reply reply(boolean json) {
        Reply reply = json
                ? Reply.bytes("application/problem+json", out -> Json.write(members(), out))
                : Reply.text(text -> text.line("error: " + getMessage()));
        headers.forEach(reply::header);
        return reply.status(status);
    }

    private Object members() {
        return Json.object("type", "about:blank", "title", title(), "status", status, "detail", getMessage());
    }

    private String title() {
        return switch (status) {
            case 400 -> "Bad Request";
            case 401 -> "Unauthorized";
            case 403 -> "Forbidden";
            case 404 -> "Not Found";
            case 405 -> "Method Not Allowed";
            case 408 -> "Request Timeout";
            case 409 -> "Conflict";
            case 410 -> "Gone";
            case 413 -> "Content Too Large";
            case 414 -> "URI Too Long";
            case 429 -> "Too Many Requests";
            case 431 -> "Request Header Fields Too Large";
            case 503 -> "Service Unavailable";
            default -> "Internal Server Error";
        };
    }
}
