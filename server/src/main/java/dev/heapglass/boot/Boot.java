package dev.heapglass.boot;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** The jar's entry points. Compiled for Java 8, so that an old JVM is told so instead of failing to start. */
public final class Boot {
    private Boot() {}

    public static void premain(@Nullable String options, Instrumentation instrumentation) {
        load(options, instrumentation, false);
    }

    public static void agentmain(@Nullable String request, Instrumentation instrumentation) {
        load(request, instrumentation, true);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        if (isTooOld()) {
            System.err.println("heapglass: " + tooOld());
            System.exit(1);
        }
        Class.forName("dev.heapglass.cli.Main")
                .getMethod("main", String[].class)
                .invoke(null, (Object) arguments);
    }

    /** Throws nothing: an exception from {@code premain} aborts the JVM. */
    private static void load(@Nullable String text, Instrumentation instrumentation, boolean attached) {
        try {
            if (isTooOld()) {
                System.err.println("heapglass: not started: " + tooOld());
            } else {
                Agent.load(text == null ? "" : text, instrumentation, attached);
            }
        } catch (Throwable failure) {
            System.err.println("heapglass: not started: " + failure);
        }
    }

    private static boolean isTooOld() {
        return Double.parseDouble(System.getProperty("java.specification.version")) < 17;
    }

    private static String tooOld() {
        return "Java 17 or later is needed, and this is " + System.getProperty("java.version");
    }
}
