package dev.heapglass.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heapglass.report.Json;
import dev.heapglass.report.Text;
import dev.heapglass.walk.WalkSummary;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What a handler answers. The body is written afterwards, on the same thread, as fast as the client reads it. */
public final class Reply {
    private static final String TEXT = "text/plain; charset=utf-8";

    private final Form text;
    private final Form json;
    private final Map<String, String> headers = new LinkedHashMap<>();
    private int status = 200;
    private boolean stream;

    /** Writes a body. An exception within its first chunk becomes the reply; a later one breaks the connection. */
    public interface Body {
        void writeTo(OutputStream out) throws IOException, InterruptedException;
    }

    /** Sends events until it returns, or is interrupted because the client left. */
    public interface Feed {
        void run(Events events) throws IOException, InterruptedException;
    }

    record Form(String contentType, Body body) {}

    private Reply(Form text, Form json) {
        this.text = text;
        this.json = json;
    }

    /** Text or JSON, as the client asked; only that one is computed. See {@link Json} for what can be written. */
    public static Reply of(Supplier<?> json, Consumer<Text> text) {
        return new Reply(text(text).text, new Form("application/json", out -> Json.write(json.get(), out)));
    }

    /** As {@link #of}, with the walk's warnings above the text, and {@code walk} and {@code coverage} in the JSON. */
    public static Reply walked(WalkSummary walk, Supplier<?> json, Consumer<Text> text) {
        return of(() -> Json.walked(walk, json.get()), out -> text.accept(out.warnings(walk)));
    }

    /** The same bytes for every client. */
    public static Reply bytes(String contentType, Body body) {
        Form form = new Form(contentType, body);
        return new Reply(form, form);
    }

    /** Events as they happen: text, or a JSON value on each line. */
    public static Reply stream(Feed feed) {
        Reply reply = new Reply(
                new Form(TEXT, out -> feed.run(new Events(out, false))),
                new Form("application/x-ndjson", out -> feed.run(new Events(out, true))));
        reply.stream = true;
        return reply;
    }

    static Reply text(Consumer<Text> text) {
        return bytes(TEXT, out -> {
            Writer writer = new OutputStreamWriter(out, UTF_8);
            text.accept(new Text(writer));
            writer.close();
        });
    }

    public Reply status(int status) {
        this.status = status;
        return this;
    }

    /** Adds a header or replaces a default one, such as {@code Content-Security-Policy} or {@code Cache-Control}. */
    public Reply header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    int status() {
        return status;
    }

    boolean isStream() {
        return stream;
    }

    Map<String, String> headers() {
        return headers;
    }

    Form form(boolean wantsJson) {
        return wantsJson ? json : text;
    }
}
