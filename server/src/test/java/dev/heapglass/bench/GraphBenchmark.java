package dev.heapglass.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heapglass.it.Client;
import dev.heapglass.it.Dump;
import dev.heapglass.it.Fork;
import dev.heapglass.it.Host;
import dev.heapglass.it.Jdk;
import fixture.bench.BenchHost;
import fixture.bench.Heap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What {@code /suspects} costs beside a histogram and beside a dump, and how quick the replies from its graph are. Linux only. */
@Command(name = "GraphBenchmark", showDefaultValues = true, sortOptions = false)
public final class GraphBenchmark implements Callable<Void> {
    @Option(names = "--heaps", split = ",", defaultValue = "shop", description = "${COMPLETION-CANDIDATES}")
    private List<Heap> heaps;

    @Option(names = "--millions", split = ",", defaultValue = "22", description = "objects in the heap")
    private List<Double> millions;

    @Option(names = "--repetitions", defaultValue = "3")
    private int repetitions;

    @Option(names = "--netbeans", description = "also time a dump and the NetBeans heap library; slow")
    private boolean netbeans;

    @Option(names = "--flag", description = "for the host's JVM; may be repeated")
    private List<String> flags = new ArrayList<>();

    @Option(names = "--option", description = "for the agent, as --option=threads=2; may be repeated")
    private List<String> options = new ArrayList<>();

    public static void main(String[] args) {
        System.exit(new CommandLine(new GraphBenchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Void call() throws IOException {
        for (Heap heap : heaps) {
            for (double size : millions) {
                int objects = (int) (size * 1e6);
                System.out.printf(Locale.ROOT, "%n%s heap, %,d objects, JDK %s%n", heap, objects, Runtime.version());
                try (Host host = Fork.main(BenchHost.class)
                        .classPath(Jdk.jars("h2-"))
                        .flags("-XX:+UseG1GC", "-Xmx" + Heap.roomyMegabytes(objects) + "m")
                        .flags(flags)
                        .options(String.join(",", options))
                        .args(heap.name(), String.valueOf(objects), "0")
                        .start()) {
                    host.await("ready");
                    measure(host);
                }
            }
        }
        return null;
    }

    private void measure(Host host) throws IOException {
        long residentBefore = kilobytes(host, "VmRSS");
        // From here on, the high-water mark is ours.
        Files.writeString(Path.of("/proc/" + host.pid() + "/clear_refs"), "5");
        double first = millis(() -> host.text("/suspects"));
        long residentPeak = kilobytes(host, "VmHWM");
        JsonNode reply = host.json("/suspects?fresh=false");
        long objects = reply.at("/graph/objects").asLong();
        System.out.println("  " + reply.at("/suspects/0/summary").asText());
        row("/suspects, the JVM's first request", first, "walk " + reply.at("/walk/millis") + " ms");
        drillDown(host, reply.at("/suspects/0/id").asLong(1));
        host.client().delete("/graph").ok();
        long residentAfter = kilobytes(host, "VmRSS");

        double histogram = median(() -> host.text("/histogram"));
        double suspects = median(() -> host.text("/suspects"));
        row("/histogram", histogram, "");
        row(
                "/suspects, with a new graph",
                suspects,
                String.format(
                        Locale.ROOT,
                        "%.1f times /histogram; walk %s ms",
                        suspects / histogram,
                        host.json("/suspects?fresh=false").at("/walk/millis")));
        System.out.printf(
                Locale.ROOT,
                "  peak: %.1f bytes an object allocated, %.1f resident; %d MB resident stay once the graph is freed%n",
                reply.at("/graph/peakNativeBytes").asDouble() / objects,
                1024.0 * (residentPeak - residentBefore) / objects,
                (residentAfter - residentBefore) / 1024);
        host.client().delete("/graph").ok();
        System.out.printf(
                "  %d MB more stay after %d more graphs%n",
                (kilobytes(host, "VmRSS") - residentAfter) / 1024, repetitions);
        if (netbeans) {
            compareWithDump(host, Math.max(first, suspects));
        }
    }

    private void drillDown(Host host, long id) {
        String below = host.json("/dominators?under=" + id).at("/objects/0/id").asText(String.valueOf(id));
        String commonest = Client.encode(
                host.json("/dominators?under=" + below).at("/objects/0/class").asText("[B"));
        for (String target : List.of(
                "/dominators",
                "/dominators?under=" + below,
                "/dominators?class=" + commonest,
                "/objects/" + below,
                "/paths?class=" + commonest,
                "/paths?class=*")) {
            double first = millis(() -> host.text(target));
            row(target, median(() -> host.text(target)), String.format(Locale.ROOT, "first %.0f ms", first));
        }
    }

    private static void compareWithDump(Host host, double ours) throws IOException {
        long start = System.nanoTime();
        try (Dump dump = Dump.of(host)) {
            row("heap dump", (System.nanoTime() - start) / 1e6, "");
            row("NetBeans library, retained sizes", millis(() -> dump.heap().getBiggestObjectsByRetainedSize(20)), "");
            double both = (System.nanoTime() - start) / 1e6;
            row("both", both, String.format(Locale.ROOT, "%.1f times the slower /suspects", both / ours));
        }
    }

    private static void row(String what, double millis, String remark) {
        System.out.printf(Locale.ROOT, "  %-62s %,8.0f ms  %s%n", what, millis, remark);
    }

    private double median(Runnable task) {
        return Stream.generate(() -> millis(task))
                .limit(repetitions)
                .sorted()
                .toList()
                .get(repetitions / 2);
    }

    private static double millis(Runnable task) {
        long start = System.nanoTime();
        task.run();
        return (System.nanoTime() - start) / 1e6;
    }

    private static long kilobytes(Host host, String key) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + host.pid() + "/status")).stream()
                .filter(line -> line.startsWith(key))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow();
    }
}
