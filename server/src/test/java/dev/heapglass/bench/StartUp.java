package dev.heapglass.bench;

import dev.heapglass.it.Fork;
import dev.heapglass.it.Host;
import fixture.serve.Idle;
import fixture.serve.Scarce;
import java.util.Arrays;
import java.util.List;

/** What the agent adds to the start-up, the exit, the live heap and the Metaspace of a host that does nothing. Takes agent options. */
public final class StartUp {
    private static final int RUNS = 15;

    private StartUp() {}

    public static void main(String[] arguments) {
        Fork plain = Fork.main(Idle.class).flags("-XX:MarkSweepDeadRatio=0").withoutAgent();
        Fork agent = Fork.main(Idle.class).flags("-XX:MarkSweepDeadRatio=0").options(String.join(",", arguments));
        double[][] millis = new double[4][RUNS];
        for (int run = 0; run < RUNS; run++) {
            time(plain, millis[0], millis[1], run);
            time(agent, millis[2], millis[3], run);
        }
        System.out.printf("JDK %s, median of %d runs%n", Runtime.version(), RUNS);
        System.out.printf(
                "until main  %4.0f ms without, %4.0f ms with the agent%n", median(millis[0]), median(millis[2]));
        System.out.printf(
                "exit        %4.0f ms without, %4.0f ms with the agent%n", median(millis[1]), median(millis[3]));
        try (Host without = plain.start();
                Host with = agent.start()) {
            without.await("ready");
            with.await("ready");
            long base = without.jmapLive().totalBytes();
            System.out.printf("live heap   %+.2f MB idle%n", (with.jmapLive().totalBytes() - base) / 1048576.0);
            long start = System.nanoTime();
            with.text("/histogram");
            long firstMillis = (System.nanoTime() - start) / 1_000_000;
            System.out.printf(
                    "            %+.2f MB after the first histogram, which took %d ms%n",
                    (with.jmapLive().totalBytes() - base) / 1048576.0, firstMillis);
        }
        Fork limited = Fork.main(Scarce.class).flags("-XX:MaxMetaspaceSize=1g");
        try (Host with = limited.options(String.join(",", arguments)).start();
                Host without = limited.withoutAgent().start()) {
            without.await("ready");
            with.await("ready");
            double idle = metaspaceLeft(with);
            System.out.printf("Metaspace   %+.1f MB idle%n", metaspaceLeft(without) - idle);
            for (String target : List.of("/progress", "/histogram")) {
                double before = metaspaceLeft(with);
                with.text(target);
                System.out.printf("            %+.1f MB for the first %s%n", before - metaspaceLeft(with), target);
            }
        }
    }

    private static double metaspaceLeft(Host host) {
        return Long.parseLong(host.ask("metaspaceLeft")) / 1024.0;
    }

    private static void time(Fork fork, double[] untilMain, double[] exit, int run) {
        long start = System.nanoTime();
        try (Host host = fork.start()) {
            host.await("ready");
            long ready = System.nanoTime();
            host.awaitExit();
            untilMain[run] = (ready - start) / 1e6;
            exit[run] = (System.nanoTime() - ready) / 1e6;
        }
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
