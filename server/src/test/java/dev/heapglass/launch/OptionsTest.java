package dev.heapglass.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heapglass.base.Refusal;
import dev.heapglass.inspect.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    @Test
    void theDefaultsAreLoopbackAndNothingThatCostsOrReveals() {
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        Settings settings = new Settings(threads, OptionalLong.empty(), false, true, List.of(), false, null);
        assertThat(Options.parse("", false)).isEqualTo(new Options("127.0.0.1", 7878, null, null, null, settings));
        assertThat(Options.parse("", true).settings().stacks()).isFalse();
    }

    @Test
    void everyOptionIsRead() {
        Options options = Options.parse(
                "port=0, host=::1,tokenFile=/a=b,tlsCert=/c,tlsKey=/k,threads=3,maxMemory=2G,walker=portable,"
                        + "stacks=true,cards=com.acme;org.shop,values=true,watch=10m,",
                true);
        Settings settings = new Settings(
                3,
                OptionalLong.of(2L << 30),
                true,
                true,
                List.of("com.acme", "org.shop"),
                true,
                Duration.ofMinutes(10));
        assertThat(options).isEqualTo(new Options("::1", 0, Path.of("/a=b"), Path.of("/c"), Path.of("/k"), settings));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    prot=1                  | unknown option 'prot'
                    port                    | 'port' has no value
                    port=1,port=2           | 'port' is given twice
                    port=65536              | '65536' for option 'port'
                    threads=0               | '0' for option 'threads'
                    maxMemory=1.5g          | a size such as 512m
                    maxMemory=99999999999t  | a size such as 512m
                    walker=fast             | portable or auto
                    stacks=yes              | true or false
                    watch=10                | a period such as 30s
                    cards=com.acme.*        | package names
                    cards=true              | package names
                    values=true             | needs tokenFile
                    tlsCert=a.pem           | give both
                    """)
    void aBadOptionIsNamedWithItsFix(String options, String message) {
        assertThatThrownBy(() -> Options.parse(options, false))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @Test
    void aTokenIsReadAsEditorsSaveItAndNeverQuoted(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("token");
        assertThatThrownBy(() -> TokenFile.read(file)).hasMessageContaining("cannot read tokenFile " + file);
        assertThat(TokenFile.read(Files.writeString(file, "\uFEFFs3cret\r\n\r\n")))
                .isEqualTo("s3cret");
        for (String bad : List.of("\n", "s3cret\nmore", "s3cret".repeat(1000))) {
            Files.writeString(file, bad);
            assertThatThrownBy(() -> TokenFile.read(file))
                    .hasMessageContaining("one line")
                    .hasMessageNotContaining("s3cret");
        }
    }
}
