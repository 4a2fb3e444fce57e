package dev.heapglass.api;

import java.util.LinkedHashMap;
import java.util.Map;

/** The head of a reply. Netty's encoder is not used: it keeps constants in direct memory, and loads much code. */
public final class Head {
    private Head() {}

    /** The status line and the headers, down to the empty line. {@code headers} add to the defaults or replace them. */
    public static String of(int status, Map<String, String> headers) {
        Map<String, String> all = new LinkedHashMap<>();
        all.put("Cache-Control", "no-store");
        all.put("X-Content-Type-Options", "nosniff");
        all.put("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
        all.put("Connection", "close");
        all.putAll(headers);
        StringBuilder head = new StringBuilder("HTTP/1.1 " + status + " " + reason(status) + "\r\n");
        for (Map.Entry<String, String> header : all.entrySet()) {
            String line = header.getKey() + ": " + header.getValue();
            if (line.contains("\r") || line.contains("\n")) {
                throw new IllegalArgumentException("a line break in the header " + header.getKey());
            }
            head.append(line).append("\r\n");
        }
        return head.append("\r\n").toString();
    }

    static String reason(int status) {
        return switch (status) {
            case 200 -> "OK";
            case 201 -> "Created";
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
