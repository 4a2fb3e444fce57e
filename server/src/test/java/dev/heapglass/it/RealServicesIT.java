package dev.heapglass.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Our histogram is taken first, with the garbage still there, and then jmap's. */
@Tag("jdks")
class RealServicesIT {
    private static final double MOST_BYTE_ERROR = 0.01;
    private static final String[] FLAGS = {"-XX:+UseG1GC", "-XX:MarkSweepDeadRatio=0", "-Xms1g", "-Xmx1g"};

    @Test
    void anIdleSpringBootApplicationIsCountedWithinOnePercent() {
        try (Host host = Services.spring().flags(FLAGS).start()) {
            Client shop = Services.awaitSpring(host);
            shop.text("/products/1");
            // Lets the cleaners of start-up's garbage run now, and not between the two histograms.
            host.jcmd("GC.run");
            for (int id = 2; id < 10; id++) {
                assertThat(shop.text("/products/" + id)).contains("product " + id);
            }

            assertMatchesJmap("Spring Boot", host, 10 << 20);
        }
    }

    @Test
    void anH2ServerHolding200MegabytesIsCountedWithinOnePercent() {
        try (Host host =
                Services.h2(Jdk.VERSION < 27 ? 440_000 : 550_000).flags(FLAGS).start()) {
            host.await("ready");

            assertMatchesJmap("H2", host, 200 << 20);
        }
    }

    private static void assertMatchesJmap(String service, Host host, long leastBytes) {
        Rows ours = host.histogram();
        Rows jmap = host.jmapLive();

        String outcome = String.format(
                "%s on JDK %d: byte error %.2f%% of %,d bytes, most of it in%n%s",
                service, Jdk.VERSION, 100 * ours.byteError(jmap), jmap.totalBytes(), worstRows(ours, jmap));
        System.out.println(outcome);
        assertThat(jmap.totalBytes()).isGreaterThan(leastBytes);
        assertThat(ours.byteError(jmap)).as(outcome).isLessThanOrEqualTo(MOST_BYTE_ERROR);
    }

    private static String worstRows(Rows ours, Rows jmap) {
        return Stream.concat(ours.byName().keySet().stream(), jmap.byName().keySet().stream())
                .distinct()
                .filter(name -> !name.contains("jdk.internal.vm.Filler"))
                .sorted(Comparator.comparingLong(
                        name -> -Math.abs(ours.of(name).bytes() - jmap.of(name).bytes())))
                .limit(8)
                .map(name -> String.format(
                        "%+,10d bytes %+,7d instances  %s",
                        ours.of(name).bytes() - jmap.of(name).bytes(),
                        ours.of(name).instances() - jmap.of(name).instances(),
                        name))
                .collect(joining("\n"));
    }
}
