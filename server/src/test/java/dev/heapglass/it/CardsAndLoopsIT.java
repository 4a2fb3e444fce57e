package dev.heapglass.it;

import static dev.heapglass.it.CardHosts.call;
import static dev.heapglass.it.CardHosts.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.cards.recorded.Loops;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A frame stays in the interpreter once its class is redefined. The JVM's own log says which classes were. */
@Tag("jdks")
class CardsAndLoopsIT {
    private static final String RECORD = "/cards?packages=" + Loops.class.getName();

    @TempDir
    Path directory;

    @Test
    void noClassIsRedefinedUnderAComputingLoopUnlessThatIsAskedFor() {
        try (Host host = CardHosts.runner()
                .flags("-Xlog:redefine+class+load=info:file=" + directory.resolve("log"))
                .options("stacks=false")
                .start()) {
            call(host, Loops.class, "start platform");
            List<String> looping = new ArrayList<>(List.of(Loops.Early.class.getName()));
            if (Jdk.VERSION >= 21) {
                call(host, Loops.class, "start virtual");
                looping.add(Loops.Virtual.class.getName());
            }
            try (Stream<String> stream = host.client().lines(RECORD + "&follow&log=0")) {
                assertThat(stream.takeWhile(line -> !line.contains("sequence")).toList())
                        .anyMatch(line -> line.startsWith("Left out " + Loops.Early.class.getName()))
                        .anyMatch(line -> line.contains("cards=") && line.contains("force=true"));
                assertThat(host.client().get(RECORD + "&seconds=1&force").status())
                        .isEqualTo(409);
                Jdk.await(
                        "the method that the loop calls is recorded",
                        () -> column(host.json("/cards").get("sites"), "method").contains("store"));
                call(host, Loops.class, "start late");
            }
            Jdk.await(
                    "the end",
                    () -> !host.json("/cards").at("/rewriting/unrestored").isEmpty());
            JsonNode rewriting = host.json("/cards").get("rewriting");
            assertThat(column(rewriting.get("leftOut"), "class")).isEqualTo(looping);
            assertThat(column(rewriting.get("unrestored"), "class")).containsExactly(Loops.Late.class.getName());
            assertThat(redefinitions(Loops.Step.class)).isEqualTo(2);
            assertThat(List.of(Loops.Early.class, Loops.Virtual.class, Loops.Late.class))
                    .allSatisfy(type -> assertThat(redefinitions(type)).isZero());

            call(host, Loops.class, "stop");
            call(host, Loops.class, "start platform");
            JsonNode forced = host.json("/cards?seconds=1&force&packages=" + Loops.Early.class.getName());
            assertThat(forced.at("/rewriting/leftOut")).isEmpty();
            assertThat(redefinitions(Loops.Early.class)).isEqualTo(2);
            assertThat(redefinitions(Loops.Late.class))
                    .as("restored once its loop has ended")
                    .isOne();
        }
    }

    private long redefinitions(Class<?> type) {
        return Jdk.unchecked(() -> Files.readAllLines(directory.resolve("log"))).stream()
                .filter(line -> line.contains("redefined name=" + type.getName() + ","))
                .count();
    }
}
