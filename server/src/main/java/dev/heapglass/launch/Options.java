package dev.heapglass.launch;

import dev.heapglass.base.Refusal;
import dev.heapglass.inspect.Settings;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The agent's {@code key=value,...} options. Parsed during the host's start-up, so without lambdas or patterns. */
public record Options(
        String host,
        int port,
        @Nullable Path tokenFile,
        @Nullable Path tlsCert,
        @Nullable Path tlsKey,
        Settings settings) {
    /** The options that name a file. */
    public static final List<String> FILES = List.of("tokenFile", "tlsCert", "tlsKey");

    private static final List<String> KEYS = List.of(
            "port",
            "host",
            "tokenFile",
            "tlsCert",
            "tlsKey",
            "threads",
            "maxMemory",
            "walker",
            "stacks",
            "cards",
            "values",
            "watch");

    /** Throws a {@link Refusal} that names the first bad option. */
    public static Options parse(String text, boolean attached) {
        Map<String, String> given = split(text);
        Settings settings = new Settings(
                integer(
                        given,
                        "threads",
                        1,
                        256,
                        Math.max(1, Runtime.getRuntime().availableProcessors() / 2)),
                maxMemory(given.get("maxMemory")),
                either(given, "walker", "portable", "auto", false),
                either(given, "stacks", "true", "false", !attached),
                packages(given.getOrDefault("cards", "off")),
                either(given, "values", "true", "false", false),
                period(given.getOrDefault("watch", "off")));
        if (settings.values() && !given.containsKey("tokenFile")) {
            throw invalid("values=true shows the host's data, so it needs tokenFile=FILE");
        }
        if (given.containsKey("tlsCert") != given.containsKey("tlsKey")) {
            throw invalid("tlsCert and tlsKey go together: give both PEM files");
        }
        return new Options(
                given.getOrDefault("host", "127.0.0.1"),
                integer(given, "port", 0, 65535, 7878),
                path(given, "tokenFile"),
                path(given, "tlsCert"),
                path(given, "tlsKey"),
                settings);
    }

    /** The values by key, each known and given once. */
    public static Map<String, String> split(String text) {
        Map<String, String> given = new HashMap<>();
        for (String option : text.split(",", -1)) {
            if (option.isBlank()) {
                continue;
            }
            String[] parts = option.split("=", 2);
            String key = parts[0].strip();
            if (!KEYS.contains(key)) {
                throw invalid("unknown option '" + key + "': the options are " + String.join(", ", KEYS));
            }
            if (parts.length == 1 || parts[1].isBlank()) {
                throw invalid("option '" + key + "' has no value: write " + key + "=VALUE");
            }
            if (given.put(key, parts[1].strip()) != null) {
                throw invalid("option '" + key + "' is given twice: give it once");
            }
        }
        return given;
    }

    private static int integer(Map<String, String> given, String key, int min, int max, int fallback) {
        String text = given.get(key);
        if (text == null) {
            return fallback;
        }
        long number = scaled(text, 1);
        if (number < min || number > max) {
            throw bad(key, text, "a whole number from " + min + " to " + max);
        }
        return (int) number;
    }

    private static boolean either(Map<String, String> given, String key, String yes, String no, boolean fallback) {
        String text = given.getOrDefault(key, fallback ? yes : no);
        if (!text.equals(yes) && !text.equals(no)) {
            throw bad(key, text, yes + " or " + no);
        }
        return text.equals(yes);
    }

    private static OptionalLong maxMemory(@Nullable String text) {
        if (text == null) {
            return OptionalLong.empty();
        }
        int power = 1 + "kmgt".indexOf(text.toLowerCase(Locale.ROOT).charAt(text.length() - 1));
        long bytes = scaled(power == 0 ? text : text.substring(0, text.length() - 1), 1L << (10 * power));
        if (bytes <= 0) {
            throw bad("maxMemory", text, "a size such as 512m or 2g");
        }
        return OptionalLong.of(bytes);
    }

    private static @Nullable Duration period(String text) {
        if (text.equals("off")) {
            return null;
        }
        long unitSeconds = switch (text.charAt(text.length() - 1)) {
            case 's' -> 1;
            case 'm' -> 60;
            case 'h' -> 3600;
            case 'd' -> 86400;
            default -> 0;
        };
        long seconds = scaled(text.substring(0, text.length() - 1), unitSeconds);
        if (seconds <= 0 || seconds > 365 * 86400) {
            throw bad("watch", text, "a period such as 30s, 10m or 1h, or off");
        }
        return Duration.ofSeconds(seconds);
    }

    private static List<String> packages(String text) {
        List<String> names = new ArrayList<>();
        if (!text.equals("off")) {
            for (String name : text.split(";", -1)) {
                if (!isPackage(name.strip())) {
                    throw bad("cards", text, "package names such as com.acme;org.shop, or off");
                }
                names.add(name.strip());
            }
        }
        return List.copyOf(names);
    }

    private static boolean isPackage(String name) {
        for (String part : name.split("\\.", -1)) {
            if (part.isEmpty()
                    || !Character.isJavaIdentifierStart(part.charAt(0))
                    || part.equals("true")
                    || part.equals("false")) {
                return false;
            }
            for (int i = 1; i < part.length(); i++) {
                if (!Character.isJavaIdentifierPart(part.charAt(i))) {
                    return false;
                }
            }
        }
        return true;
    }

    private static @Nullable Path path(Map<String, String> given, String key) {
        String text = given.get(key);
        try {
            return text == null ? null : Path.of(text).toAbsolutePath();
        } catch (InvalidPathException e) {
            throw bad(key, e.getInput(), "the path of a file");
        }
    }

    /** Negative if it is no number, or overflows. */
    private static long scaled(String digits, long unit) {
        try {
            return Math.multiplyExact(Long.parseLong(digits), unit);
        } catch (NumberFormatException | ArithmeticException e) {
            return -1;
        }
    }

    private static Refusal bad(String key, String value, String fix) {
        return invalid("bad value '" + value + "' for option '" + key + "': use " + fix);
    }

    static Refusal invalid(String message) {
        return new Refusal(Refusal.Kind.INVALID, message);
    }
}
