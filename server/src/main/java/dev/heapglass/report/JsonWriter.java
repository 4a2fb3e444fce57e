package dev.heapglass.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one value as {@link Json} describes. A library for this would take a megabyte of the host's Metaspace. */
final class JsonWriter {
    private static final int PENDING_CHARS = 4096;

    private final OutputStream stream;
    private final StringBuilder out = new StringBuilder();
    private final Map<Class<?>, Function<Object, Map<String, @Nullable Object>>> records = new HashMap<>();

    private JsonWriter(OutputStream stream) {
        this.stream = stream;
    }

    static void write(Object value, OutputStream stream) throws IOException {
        JsonWriter writer = new JsonWriter(stream);
        writer.write(value);
        writer.out.append('\n');
        writer.drain();
    }

    private void drain() throws IOException {
        stream.write(out.toString().getBytes(UTF_8));
        out.setLength(0);
    }

    private void write(@Nullable Object value) throws IOException {
        if (out.length() >= PENDING_CHARS) {
            drain();
        }
        if (value == null || value instanceof Boolean) {
            out.append(String.valueOf(value));
        } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            out.append(number.toString());
        } else if (value instanceof Enum<?> constant) {
            string(Json.word(constant));
        } else if (value instanceof Map<?, ?> map) {
            object(map);
        } else if (value instanceof Record) {
            object(records.computeIfAbsent(value.getClass(), Json::reader).apply(value));
        } else if (value instanceof Iterable<?> elements) {
            array(elements.iterator());
        } else if (value instanceof Stream<?> stream) {
            array(stream.iterator());
        } else if (value.getClass().isArray()) {
            array(IntStream.range(0, Array.getLength(value))
                    .mapToObj(i -> Array.get(value, i))
                    .iterator());
        } else if (value instanceof Optional<?> optional) {
            write(optional.orElse(null));
        } else if (value instanceof OptionalLong number) {
            write(number.isPresent() ? number.getAsLong() : null);
        } else if (value instanceof OptionalInt number) {
            write(number.isPresent() ? number.getAsInt() : null);
        } else if (value instanceof OptionalDouble number) {
            write(number.isPresent() ? number.getAsDouble() : null);
        } else if (value instanceof CharSequence
                || value instanceof Character
                || value instanceof Number
                || value instanceof Instant) {
            string(value.toString());
        } else {
            throw new IllegalArgumentException("no JSON for " + value.getClass());
        }
    }

    private void object(Map<?, ?> members) throws IOException {
        out.append('{');
        String separator = "";
        for (Map.Entry<?, ?> member : members.entrySet()) {
            out.append(separator);
            string(String.valueOf(member.getKey()));
            out.append(':');
            write(member.getValue());
            separator = ",";
        }
        out.append('}');
    }

    private void array(Iterator<?> elements) throws IOException {
        out.append('[');
        while (elements.hasNext()) {
            write(elements.next());
            out.append(elements.hasNext() ? "," : "");
        }
        out.append(']');
    }

    /** Surrogates are escaped because one without its partner has no UTF-8. */
    private void string(String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int shortEscape = "\"\\\n\r\t".indexOf(c);
            if (shortEscape >= 0) {
                out.append('\\');
                out.append("\"\\nrt".charAt(shortEscape));
            } else if (c < ' ' || Character.isSurrogate(c)) {
                out.append("\\u" + Integer.toHexString(0x10000 | c).substring(1));
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }
}
