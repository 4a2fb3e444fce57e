package dev.heapglass.api;

import dev.heapglass.base.Refusal;
import dev.heapglass.base.Shortage;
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
        Shortage shortage = Shortage.behind(failure);
        if (failure instanceof Problem problem) {
            return problem;
        } else if (shortage != null) {
            return new Problem(503, shortage.message());
        } else if (failure instanceof Refusal refusal) {
            return new Problem(statusOf(refusal.kind()), message);
        } else if (failure instanceof CancellationException) {
            return new Problem(409, failure.getCause() == null ? message : "the walk was cancelled");
        } else if (failure instanceof InterruptedException) {
            // A client that has left, which interrupts too, reads no reply.
            return new Problem(503, "the host interrupted the thread of this request: try again");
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
        return Json.object(
                "type", "about:blank", "title", Head.reason(status), "status", status, "detail", getMessage());
    }
}
