package dev.heapglass.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The JDK that the tests run on, its tools, and the files of this build. */
public final class Jdk {
    /** How long anything may take, on a loaded machine, before a test gives up. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    public static final int VERSION = Runtime.version().feature();
    /** For a test that states sizes: 12-byte headers, which were the default up to JDK 26. */
    public static final List<String> WIDE_HEADERS = VERSION < 27 ? List.of() : List.of("-XX:-UseCompactObjectHeaders");

    public static final Path TEST_CLASSES = locationOf(Jdk.class);
    public static final Path HEAPGLASS_JAR = TEST_CLASSES.resolveSibling("heapglass.jar");
    public static final Path SAMPLE_APP_JAR =
            TEST_CLASSES.resolve("../../../sample-app/target/sample-app.jar").normalize();

    private Jdk() {}

    /** How a command ended. */
    public record Result(int exitCode, String out, String err) {
        /** Its stdout, if it succeeded. */
        public String ok() {
            if (exitCode != 0) {
                throw new AssertionError("the command failed: " + this);
            }
            return out;
        }
    }

    public static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Runs {@code java -jar heapglass.jar}. */
    public static Result cli(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(tool("java"), "-XX:TieredStopAtLevel=1", "-jar", HEAPGLASS_JAR.toString()));
        command.addAll(List.of(arguments));
        return run(Map.of(), command);
    }

    public static Result run(String... command) {
        return run(Map.of(), List.of(command));
    }

    public static Result run(Map<String, String> environment, List<String> command) {
        return unchecked(() -> {
            Path out = Files.createTempFile("heapglass", ".out");
            Path err = Files.createTempFile("heapglass", ".err");
            Process process = builder(command, environment)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                process.getOutputStream().close();
                if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                    throw new AssertionError(command + " did not end");
                }
                return new Result(
                        process.exitValue(),
                        new String(Files.readAllBytes(out), UTF_8),
                        new String(Files.readAllBytes(err), UTF_8));
            } finally {
                process.destroyForcibly();
                Files.delete(out);
                Files.delete(err);
            }
        });
    }

    /** Whether a JVM starts with these flags. */
    public static boolean supports(String... flags) {
        List<String> command = new ArrayList<>(List.of(tool("java")));
        command.addAll(List.of(flags));
        command.add("-version");
        return run(Map.of(), command).exitCode() == 0;
    }

    /** The jar or directory that holds {@code type}. */
    public static Path locationOf(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The jars on the test class path whose file names start with one of these, as {@code h2-} or {@code spring-}. */
    public static List<Path> jars(String... prefixes) {
        List<Path> jars = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(jar ->
                        Arrays.stream(prefixes).anyMatch(jar.getFileName().toString()::startsWith))
                .toList();
        if (jars.isEmpty()) {
            throw new AssertionError("no jar like " + List.of(prefixes) + " is on the test class path");
        }
        return jars;
    }

    /** Polls until {@code condition} holds. */
    public static void await(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("gave up waiting until " + what);
            }
            LockSupport.parkNanos(20_000_000);
        }
    }

    static ProcessBuilder builder(List<String> command, Map<String, String> environment) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().putAll(environment);
        return builder;
    }

    static <T> T unchecked(Callable<T> action) {
        try {
            return action.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
