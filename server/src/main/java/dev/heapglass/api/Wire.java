package dev.heapglass.api;

import java.io.IOException;
import java.util.Map;

/** The way back to one client. */
public interface Wire {
    /** Called once, first. Without {@code Content-Length} among the headers, the body goes in chunks. */
    void head(int status, Map<String, String> headers);

    /** Sends part of the body, and waits until the socket has taken it unless it is the last. */
    void body(byte[] bytes, boolean last) throws IOException;

    /** Breaks the connection, so that a part of a body is not taken for the whole. */
    void abort();
}
