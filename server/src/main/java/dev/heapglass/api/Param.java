package dev.heapglass.api;

import dev.heapglass.report.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A query parameter.
 *
 * @param expects completes "use ...", as in {@code a whole number from 1 to 60}
 * @param parser throws {@link IllegalArgumentException} at a bad value, which is then a 400; never sees empty text
 */
public record Param<T>(String name, String help, String expects, Function<String, T> parser) {
    public static final Param<ClassPattern> CLASS = new Param<>(
            "class",
            "only these classes",
            "a class name as jmap prints it, or a glob such as com.acme.*",
            ClassPattern::parse);
    public static final Param<Integer> TOP = integer("top", "only the first rows", 1, Integer.MAX_VALUE);

    public static Param<String> text(String name, String help) {
        return new Param<>(name, help, "some text", text -> text);
    }

    public static Param<Integer> integer(String name, String help, int min, int max) {
        Param<Long> wide = number(name, help, min, max);
        return new Param<>(name, help, wide.expects, wide.parser.andThen(Long::intValue));
    }

    public static Param<Long> number(String name, String help, long min, long max) {
        String range = max >= Integer.MAX_VALUE ? "of " + min + " or more" : "from " + min + " to " + max;
        return new Param<>(name, help, "a whole number " + range, text -> {
            long number = Long.parseLong(text);
            if (number < min || number > max) {
                throw new IllegalArgumentException();
            }
            return number;
        });
    }

    /** {@code true} or {@code false}. The name alone, as in {@code ?follow}, is true. */
    public static Param<Boolean> flag(String name, String help) {
        Param<String> word = choice(name, help, "true", "false");
        return new Param<>(name, help, word.expects, word.parser.andThen(Boolean::valueOf));
    }

    /** One of the constants, spelt as {@link Json#word} does. */
    public static <E extends Enum<E>> Param<E> choice(String name, String help, Class<E> type) {
        return choice(name, help, List.of(type.getEnumConstants()), Json::word);
    }

    public static Param<String> choice(String name, String help, String... words) {
        return choice(name, help, List.of(words), word -> word);
    }

    private static <T> Param<T> choice(String name, String help, List<T> values, Function<T, String> spelling) {
        Map<String, T> byWord = new LinkedHashMap<>();
        values.forEach(value -> byWord.put(spelling.apply(value), value));
        return new Param<>(name, help, String.join("|", byWord.keySet()), text -> {
            T value = byWord.get(text);
            if (value == null) {
                throw new IllegalArgumentException();
            }
            return value;
        });
    }

    T parse(String text) {
        String value = text.isEmpty() && expects.equals("true|false") ? "true" : text;
        if (value.isEmpty()) {
            throw new Problem(400, "parameter '" + name + "' has no value: use " + expects);
        }
        try {
            return parser.apply(value);
        } catch (IllegalArgumentException e) {
            throw new Problem(400, "bad value '" + text + "' for parameter '" + name + "': use " + expects);
        }
    }
}
