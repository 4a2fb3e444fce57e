package dev.heapglass.it;

import java.util.List;
import java.util.stream.Stream;

/** The collectors of the running JDK, each as its flags joined by spaces. */
public final class Collectors {
    /** Those that move objects only in pauses. */
    public static final List<String> PAUSING = List.of("-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseG1GC");

    private static final List<String> CONCURRENT = Stream.of(
                    "-XX:+UseZGC", Jdk.VERSION == 21 ? "-XX:+UseZGC -XX:+ZGenerational" : "", "-XX:+UseShenandoahGC")
            .filter(flags -> !flags.isEmpty() && Jdk.supports(split(flags)))
            .toList();

    private Collectors() {}

    public static Stream<String> pausing() {
        return PAUSING.stream();
    }

    public static Stream<String> all() {
        return Stream.concat(PAUSING.stream(), CONCURRENT.stream());
    }

    public static String[] split(String flags) {
        return flags.split(" ", -1);
    }
}
