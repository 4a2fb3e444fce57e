package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;

import fixture.harm.Reloader;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A host that drops most of its heap during a walk gets that memory back. {@code -Ddropped.walks=200} is the long form,
 * which also takes every shape under every collector.
 */
class DroppedDataIT {
    private static final int WALKS = Integer.getInteger("dropped.walks", 0);
    private static final int SHORT_WALKS = 4;
    private static final List<String> REQUESTS =
            List.of("/histogram?top=1", "/suspects", "/histogram?top=1", "/dominators?top=1&fresh=true");

    static Stream<Arguments> hosts() {
        List<String> collectors = Collectors.all().toList();
        Reloader.Shape[] shapes = Reloader.Shape.values();
        return IntStream.range(0, collectors.size() * shapes.length)
                // The short form has each collector with the array, and with one of the maps. Under ZGC a host with a
                // map
                // can still die, seldom, in the window that docs/walker.md describes: only the long form has those.
                .filter(i -> WALKS > 0
                        || shapes[i % shapes.length] == Reloader.Shape.ARRAY
                        || (i % shapes.length == i / shapes.length % 3
                                && !collectors.get(i / shapes.length).contains("ZGC")))
                .mapToObj(i -> Arguments.of(collectors.get(i / shapes.length), shapes[i % shapes.length]));
    }

    @ParameterizedTest
    @MethodSource("hosts")
    void theHostSurvivesEveryKindOfWalk(String collector, Reloader.Shape shape) {
        survives(collector, shape, "watch=1s");
    }

    @ParameterizedTest
    @EnumSource(names = {"TREE", "ARRAY"})
    void soItDoesOnThePortableRoute(Reloader.Shape shape) {
        survives("-XX:+UseG1GC", shape, "walker=portable");
    }

    private static void survives(String collector, Reloader.Shape shape, String options) {

        Fork fork = Fork.main(Reloader.class)
                .flags("-Xms128m", "-Xmx128m", "-XX:+ExitOnOutOfMemoryError")
                .flags(Collectors.split(collector))
                .options(options)
                .args(shape.name(), shape.name(), "200");
        try (Host host = fork.start()) {
            host.await("ready");
            int complete = 0;
            int walks = 0;
            for (; walks < Math.max(WALKS, SHORT_WALKS) || Integer.parseInt(host.ask("reloads?")) < 4; walks++) {
                Client.Response response = host.client().get(REQUESTS.get(walks % REQUESTS.size()));
                assertThat(response.status()).as(response::text).isIn(200, 503);
                complete += response.status() == 200 && !response.text().startsWith("WARNING") ? 1 : 0;
            }
            System.out.printf(
                    "%s %s %s: %d of %d walks whole, %s reloads%n",
                    collector, shape, options, complete, walks, host.ask("reloads?"));
            host.ask("rest");
            assertThat(host.json("/histogram?top=1").at("/walk/complete").asBoolean())
                    .isTrue();
        }
    }
}
