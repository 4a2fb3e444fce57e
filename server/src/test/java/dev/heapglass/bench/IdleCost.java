package dev.heapglass.bench;

import dev.heapglass.it.Fork;
import dev.heapglass.it.Host;
import dev.heapglass.it.Jdk;
import fixture.stacks.Service;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * What the idle agent costs a service's throughput. Arguments: the seconds to measure, and any of {@code pool},
 * {@code h2} and {@code threads}. The last is a thread for each request, 150 frames deep, and counts requests by CPU time.
 *
 * <p>Two JVMs differ by more than 1% whatever they run. So besides comparing with a JVM that has no agent, this
 * switches the hooks' listener on and off in one JVM. That leaves out only the read of one static field per call.
 */
public final class IdleCost {
    private static final int SLICE_MILLIS = 10;
    private static final String WARM_UP_MILLIS = "3000";

    private IdleCost() {}

    public static void main(String[] args) {
        int seconds = args.length > 0 ? Integer.parseInt(args[0]) : 60;
        for (String work : args.length > 1 ? List.of(args).subList(1, args.length) : List.of("pool", "h2", "threads")) {
            try (Host plain = service(work).withoutAgent().start();
                    Host host = service(work).start()) {
                measure(work, plain, host, seconds * 1000 / (3 * SLICE_MILLIS));
            }
        }
    }

    private static Fork service(String work) {
        return Fork.main(Service.class)
                .classPath(Jdk.jars("h2-"))
                .flags("-Xmx512m")
                .args(work);
    }

    private static void measure(String work, Host plain, Host host, int rounds) {
        plain.ask(WARM_UP_MILLIS);
        host.ask(WARM_UP_MILLIS);
        double[] overPlain = new double[rounds];
        double[] overMuted = new double[rounds];
        double total = 0;
        for (int round = 0; round < rounds; round++) {
            double without = slice(plain);
            // Each goes first in turn, because the first slice after the other JVM's finds colder caches.
            double first = slice(host);
            host.send("toggle");
            double second = slice(host);
            double on = round % 2 == 0 ? first : second;
            overPlain[round] = on / without;
            overMuted[round] = on / (round % 2 == 0 ? second : first);
            total += on;
        }
        System.out.printf(
                Locale.ROOT,
                "JDK %d, %s: %.0f operations/s; cost against the hooks muted %s, against another JVM with no agent %s%n",
                Jdk.VERSION,
                work,
                total / rounds,
                cost(overMuted),
                cost(overPlain));
    }

    private static double slice(Host host) {
        return Double.parseDouble(host.ask(String.valueOf(SLICE_MILLIS)));
    }

    /** The median over pairs of rounds, with its 95% interval from the order statistics. */
    private static String cost(double[] ratios) {
        double[] percents = new double[ratios.length / 2];
        Arrays.setAll(percents, i -> 100 * (1 - Math.sqrt(ratios[2 * i] * ratios[2 * i + 1])));
        Arrays.sort(percents);
        int middle = percents.length / 2;
        int reach = Math.min(middle - 1, (int) Math.ceil(0.98 * Math.sqrt(percents.length)));
        return String.format(
                Locale.ROOT,
                "%.2f%% (%.2f to %.2f)",
                percents[middle],
                percents[middle - reach],
                percents[middle + reach]);
    }
}
