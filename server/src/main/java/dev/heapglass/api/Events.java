package dev.heapglass.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heapglass.report.Json;
import dev.heapglass.report.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;

/** The open end of a streaming reply. Blocks while the client is behind. */
public final class Events {
    private final OutputStream out;
    private final boolean wantsJson;

    Events(OutputStream out, boolean wantsJson) {
        this.out = out;
        this.wantsJson = wantsJson;
    }

    /** Buffers one event, in the form that the client asked for. */
    public void send(Object json, Consumer<Text> text) throws IOException {
        if (wantsJson) {
            Json.write(json, out);
        } else {
            StringBuilder lines = new StringBuilder();
            text.accept(new Text(lines));
            out.write(lines.toString().getBytes(UTF_8));
        }
    }

    /** Sends the buffered events. The first call also sends the status, so refuse before it. */
    public void flush() throws IOException {
        out.flush();
    }
}
