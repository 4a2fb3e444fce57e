package dev.heapglass.values;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.reflect.Array;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A copy of something of the host's, for a reply. Only final methods of the JDK are called to make it.
 *
 * @param name a field's or an element's; null for an object as a whole
 * @param type the class that it has, as source code names it; null for a null reference
 * @param value the start of a string or primitive array, a primitive, or the name of an enum constant or class; else null
 * @param length of a string or array
 * @param cut whether {@code value} is only the start
 */
public record Value(
        @Nullable String name,
        @Nullable String type,
        @Nullable String value,
        @Nullable Integer length,
        boolean cut) {
    private static final Set<Class<?>> BOXES = Set.of(
            Boolean.class,
            Byte.class,
            Character.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class);

    private static final int CHARS_PER_NUMBER = 8;

    static Value primitive(String name, String type, @Nullable Object boxed) {
        return new Value(name, type, String.valueOf(boxed), null, false);
    }

    /** With at most {@code maxChars} of text, or an eighth as many numbers. Bytes are shown as Latin-1. */
    static Value of(@Nullable String name, @Nullable Object live, int maxChars) {
        if (live == null) {
            return new Value(name, null, null, null, false);
        }
        String type = live.getClass().getTypeName();
        if (live instanceof String string) {
            int shown = Math.min(maxChars, string.length());
            return new Value(name, type, string.substring(0, shown), string.length(), shown < string.length());
        } else if (!live.getClass().isArray()) {
            return new Value(name, type, scalar(live), null, false);
        }
        int length = Array.getLength(live);
        boolean isText = live instanceof char[] || live instanceof byte[];
        int shown = Math.min(length, isText ? maxChars : maxChars / CHARS_PER_NUMBER);
        return live instanceof Object[]
                ? new Value(name, type, null, length, false)
                : new Value(name, type, start(live, shown), length, shown < length);
    }

    private static @Nullable String scalar(Object live) {
        if (live instanceof Enum<?> constant) {
            return constant.name();
        } else if (live instanceof Class<?> type) {
            return type.getTypeName();
        }
        return BOXES.contains(live.getClass()) ? live.toString() : null;
    }

    private static String start(Object array, int count) {
        if (array instanceof char[] chars) {
            return String.valueOf(chars, 0, count);
        } else if (array instanceof byte[] bytes) {
            return new String(bytes, 0, count, ISO_8859_1);
        }
        return IntStream.range(0, count)
                .mapToObj(index -> String.valueOf(Array.get(array, index)))
                .collect(Collectors.joining(", "));
    }
}
