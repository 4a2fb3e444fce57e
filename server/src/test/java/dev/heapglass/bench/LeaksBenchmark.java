package dev.heapglass.bench;

import dev.heapglass.it.Fork;
import dev.heapglass.it.Host;
import dev.heapglass.it.Jdk;
import fixture.bench.BenchHost;
import fixture.bench.Heap;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** Times the classic leaks, waste and the flame graph. Its arguments are a {@link Heap} and millions of objects. */
public final class LeaksBenchmark {
    private static final int REPETITIONS = 3;

    /** Those with {@code fresh} include a walk; the rest use the graph that it leaves. */
    private static final List<String> TARGETS = List.of(
            "/flame?fresh=true",
            "/flame?format=json",
            "/flame?format=collapsed",
            "/flame?format=pprof",
            "/loaders",
            "/threadlocals",
            "/buffers",
            "/waste?fresh=true",
            "/waste");

    private LeaksBenchmark() {}

    public static void main(String[] args) {
        String heap = args.length > 0 ? args[0].toUpperCase(Locale.ROOT) : "SHOP";
        int objects = (int) (1e6 * (args.length > 1 ? Double.parseDouble(args[1]) : 22));
        try (Host host = Fork.main(BenchHost.class)
                .classPath(Jdk.jars("h2-"))
                .flags("-XX:+UseG1GC", "-Xmx" + Heap.roomyMegabytes(objects) + "m")
                .options("threads=2")
                .args(heap, Integer.toString(objects), "0")
                .start()) {
            host.await("ready");
            System.out.printf(Locale.ROOT, "%s heap, %,d objects, JDK %s%n", heap, objects, Runtime.version());
            for (String target : TARGETS) {
                long[] millis = LongStream.range(0, REPETITIONS)
                        .map(unused -> millis(host, target))
                        .sorted()
                        .toArray();
                long peakBytes =
                        host.json("/graph").at("/graph/peakNativeBytes").asLong();
                System.out.printf(
                        Locale.ROOT,
                        "%-26s median %,6d ms, most %,6d ms; graph's peak %,d MB%n",
                        target,
                        millis[REPETITIONS / 2],
                        millis[REPETITIONS - 1],
                        peakBytes >> 20);
            }
        }
    }

    private static long millis(Host host, String target) {
        long start = System.nanoTime();
        host.client().get(target).ok();
        return (System.nanoTime() - start) / 1_000_000;
    }
}
