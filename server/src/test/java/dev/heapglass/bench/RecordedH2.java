package dev.heapglass.bench;

import static dev.heapglass.it.CardHosts.call;

import dev.heapglass.it.CardHosts;
import dev.heapglass.it.Fork;
import dev.heapglass.it.Host;
import dev.heapglass.it.Jdk;
import fixture.cards.SqlLoad;
import java.util.Arrays;

/**
 * H2's throughput with all its classes recorded, beside a JVM without the agent. The two take turns, so that both meet
 * the same noise. With the argument {@code late}, it shows instead what a recording does to a warm JVM, round by round.
 */
public final class RecordedH2 {
    private static final int TRANSACTIONS = 10_000;
    private static final int WARM_UP_ROUNDS = 25;
    private static final int ROUNDS = 25;

    private RecordedH2() {}

    public static void main(String[] args) {
        if (Arrays.asList(args).contains("late")) {
            late();
        } else {
            steady();
        }
    }

    private static void steady() {
        try (Host alone = h2().withoutAgent().start();
                Host recorded = h2().options("cards=org.h2").start()) {
            for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                seconds(alone);
                seconds(recorded);
            }
            double aloneSeconds = 0;
            double recordedSeconds = 0;
            for (int round = 0; round < ROUNDS; round++) {
                aloneSeconds += seconds(alone);
                recordedSeconds += seconds(recorded);
            }
            System.out.printf(
                    "alone %.0f/s, recorded %.0f/s: %.1f%%%n",
                    ROUNDS * TRANSACTIONS / aloneSeconds,
                    ROUNDS * TRANSACTIONS / recordedSeconds,
                    100 * aloneSeconds / recordedSeconds);
            System.out.println("alone:    " + call(alone, SqlLoad.class, "digest"));
            System.out.println("recorded: " + call(recorded, SqlLoad.class, "digest"));
            System.out.println(recorded.text("/cards?top=5&log=0"));
        }
    }

    private static void late() {
        try (Host host = h2().start()) {
            for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                seconds(host);
            }
            show("warm", host, 1);
            var recording = host.client().getAsync("/cards?seconds=6&packages=org.h2&top=3&log=0");
            while (!recording.isDone()) {
                show("recording", host, 1);
            }
            show("restored", host, 8);
            System.out.println(recording.join().text());
        }
    }

    private static void show(String phase, Host host, int seconds) {
        for (int second = 0; second < seconds; second++) {
            int rounds = 0;
            double elapsed = 0;
            for (; elapsed < 1; rounds++) {
                elapsed += seconds(host);
            }
            System.out.printf("%-10s %4.1f s at %.0f/s%n", phase, elapsed, rounds * TRANSACTIONS / elapsed);
        }
    }

    private static Fork h2() {
        return CardHosts.runner().classPath(Jdk.jars("h2-")).flags("-Xms1g", "-Xmx1g");
    }

    private static double seconds(Host host) {
        return Long.parseLong(call(host, SqlLoad.class, "run " + TRANSACTIONS)) / 1e9;
    }
}
