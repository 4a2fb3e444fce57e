package dev.heapglass.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heapglass.base.Units;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenderingTest {
    private enum Policy {
        LRU_MAX
    }

    private record Sample(
            @Json.Name("class") String type,
            long bytes,
            Policy policy,
            Instant at,
            OptionalLong limit,
            Optional<List<Sample>> inner) {}

    @Test
    void recordsKeepTheirOrderAndHostileTextIsEscaped() throws IOException {
        Sample inner =
                new Sample("a\"\n", 1L << 40, Policy.LRU_MAX, Instant.EPOCH, OptionalLong.of(2), Optional.empty());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Json.write(Json.object("z", Stream.of(inner), "a", new long[] {1}, "none", null), out);
        assertThat(out.toString(UTF_8))
                .isEqualTo("{\"z\":[{\"class\":\"a\\\"\\n\",\"bytes\":1099511627776,\"policy\":\"lru-max\","
                        + "\"at\":\"1970-01-01T00:00:00Z\",\"limit\":2,\"inner\":null}],\"a\":[1],\"none\":null}\n");
    }

    @Test
    void everyStringAndNumberIsValidJson() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Json.write(List.of("\0\\é\ud800", 0.5, Double.NaN), out);
        assertThat(out.toString(UTF_8)).isEqualTo("[\"\\u0000\\\\é\\ud800\",0.5,\"NaN\"]\n");
    }

    @Test
    void aTableIsAlignedAndItsCellsCannotSteerTheTerminal() {
        StringBuilder out = new StringBuilder();
        new Text(out)
                .table(new Table()
                        .right("n")
                        .left("name")
                        .left("policy")
                        .row(1234, "a\nb\033[2J", Policy.LRU_MAX)
                        .row(5, "größe", null));
        assertThat(out.toString().lines())
                .containsExactly("   n  name           policy", "1234  a\\nb\\u001b[2J  lru-max", "   5  größe");
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0 B",
        "1023, 1023 B",
        "1536, 1.5 KB",
        "1048575, 1.0 MB",
        "-3221225472, -3.0 GB",
        "9223372036854775807, 8.0 EB"
    })
    void bytesReadAsPeopleSayThem(long bytes, String text) {
        assertThat(Units.bytes(bytes)).isEqualTo(text);
    }
}
