package dev.heapglass.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heapglass.base.Units;
import dev.heapglass.it.Fork;
import dev.heapglass.it.Host;
import dev.heapglass.report.Table;
import dev.heapglass.report.Text;
import fixture.refs.ReferencedShop;
import fixture.refs.ReferencedShop.Mix;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code /references} beside {@code /histogram}, in turns, on the shop heap with a reference for each order. */
@Command(name = "ReferencesBenchmark", showDefaultValues = true, mixinStandardHelpOptions = true)
public final class ReferencesBenchmark implements Runnable {
    @Option(names = "--orders", split = ",", defaultValue = "200000,2000000", description = "and as many references")
    private List<Integer> orders;

    @Option(
            names = "--mixes",
            split = ",",
            defaultValue = "mixed,alive,dead,soft",
            description = "${COMPLETION-CANDIDATES}")
    private List<Mix> mixes;

    @Option(names = "--threads", defaultValue = "1", description = "walker threads")
    private int threads;

    @Option(names = "--repetitions", defaultValue = "3", description = "after one to warm up")
    private int repetitions;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new ReferencesBenchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public void run() {
        Table table = new Table().left("mix");
        List.of("references", "/histogram ms", "/references ms", "ratio", "heap taken")
                .forEach(table::right);
        for (int count : orders) {
            mixes.forEach(mix -> measure(count, mix, table));
        }
        new Text(System.out)
                .format("JDK %s, G1, threads=%d, medians of %d", Runtime.version(), threads, repetitions)
                .table(table);
    }

    private void measure(int count, Mix mix, Table table) {
        try (Host host = Fork.main(ReferencedShop.class)
                .flags("-Xms3g", "-Xmx3g", "-XX:+UseG1GC")
                .options("threads=" + threads)
                .args(Integer.toString(count), mix.name())
                .start()) {
            host.await("ready");
            host.json("/histogram");
            JsonNode report = host.json("/references");
            long[] histogram = new long[repetitions];
            long[] references = new long[repetitions];
            for (int i = 0; i < repetitions; i++) {
                histogram[i] = millis(host, "/histogram");
                references[i] = millis(host, "/references");
            }
            table.row(
                    mix,
                    Units.count(report.get("kinds")
                            .valueStream()
                            .mapToLong(kind -> kind.get("active").asLong())
                            .sum()),
                    median(histogram),
                    median(references),
                    String.format(Locale.ROOT, "%.2f", (double) median(references) / median(histogram)),
                    Units.bytes(report.at("/walk/heapBytes").asLong()));
        }
    }

    private static long millis(Host host, String target) {
        long start = System.nanoTime();
        JsonNode walk = host.json(target).get("walk");
        if (!walk.get("complete").asBoolean()) {
            throw new IllegalStateException(target + " was cut short: " + walk);
        }
        return (System.nanoTime() - start) / 1_000_000;
    }

    private static long median(long[] samples) {
        return Arrays.stream(samples).sorted().toArray()[samples.length / 2];
    }
}
