package dev.heapglass.it;

import static dev.heapglass.it.CardHosts.RECORDED;
import static dev.heapglass.it.CardHosts.call;
import static dev.heapglass.it.CardHosts.growth;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import fixture.cards.recorded.Workloads;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The simulation's {@code enqueued} beside the count of dirtied cards in the real G1's log. */
@Tag("jdks")
class CardsAgainstG1IT {
    private static final Pattern DIRTIED = Pattern.compile("Total refinement:.* dirtied: (\\d+)");

    /** The JVM's own stores, and those of the JDK's classes as they print a line or start a thread. */
    private static final long OTHER_CARDS = 60;

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseCompressedOops", "-XX:-UseCompressedOops"})
    void enqueuedIsWithinTwoPercentOfG1sOwnCount(String references) {
        assumeTrue(Jdk.VERSION < 26, "G1 has no queue to compare with");
        Fork fork = CardHosts.runner()
                .flags(references, "-Xms256m", "-Xmn48m", "-Xlog:gc+refine+stats=debug")
                .options("cards=" + RECORDED);
        try (Host host = fork.start()) {
            call(host, Workloads.class, "prepare");
            for (String workload : List.of(
                    "arrays",
                    "oldToOld",
                    "fields",
                    "neighbouringFields",
                    "fieldsOldToOld",
                    "arraycopy",
                    "threads",
                    "youngOnly",
                    "nulls")) {
                long enqueued = growth(host, "enqueued", () -> call(host, Workloads.class, "run " + workload));
                List<String> out = host.stdout();
                long dirtied = DIRTIED.matcher(String.join("\n", out.subList(out.lastIndexOf("begin"), out.size())))
                        .results()
                        .mapToLong(match -> Long.parseLong(match.group(1)))
                        .sum();
                System.out.printf("%s %s: enqueued %d, G1 dirtied %d%n", references, workload, enqueued, dirtied);
                if (workload.equals("youngOnly") || workload.equals("nulls")) {
                    assertThat(enqueued).as(workload).isZero();
                    assertThat(dirtied).as(workload).isLessThan(OTHER_CARDS);
                } else {
                    assertThat(dirtied).as(workload).isGreaterThan(5000);
                    assertThat(enqueued).as(workload).isCloseTo(dirtied, within(dirtied / 50));
                }
            }
        }
    }
}
