package dev.heapglass.histogram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.heapglass.base.Refusal;
import dev.heapglass.histogram.Comparison.Difference;
import dev.heapglass.histogram.Comparison.Reason;
import dev.heapglass.histogram.Histogram.Row;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class SavedHistogramTest {
    private static final String JMAP = """
             num     #instances         #bytes  class name (module)
            -------------------------------------------------------
               1:         11862        4611528  [B (java.base@25.0.3)
               2:             3           4096  [Ljdk.internal.vm.FillerElement; (java.base@25.0.3)
               3:            10            240  shop.Order
               4:             1             16  A$$Lambda/0x0000000015040a10
            Total         11876        4615880
            """;

    @Test
    void whatIsReadIsWrittenBackTheSame() throws IOException {
        StringBuilder text = new StringBuilder();
        JmapText.write(
                read(JMAP).histogram(),
                JmapText.CLASSES,
                9,
                line -> text.append(line).append('\n'));
        assertThat(text.toString()).isEqualTo(JMAP);
        assertThat(read(JMAP).whole()).isTrue();
    }

    @Test
    void aFileAsPeopleSaveItReadsLikeACleanOne() throws IOException {
        for (String saved : List.of(
                "4711:\n" + JMAP,
                "Picked up JAVA_TOOL_OPTIONS: -Xmx1g\n$ jmap -histo 4711\n\n" + JMAP + "\n\n",
                "\uFEFF" + JMAP.replace("\n", "\r\n"),
                JMAP.replace("\n", " \n\n").replaceAll(" +", "\t"),
                JMAP.strip())) {
            assertThat(read(saved)).as(saved).isEqualTo(read(JMAP));
        }
    }

    @Test
    void jdk8HasNoModules() throws IOException {
        assertThat(read("""

                         num     #instances         #bytes  class name
                        ----------------------------------------------
                           1:           906          84168  [C
                        Total           906          84168
                        """).histogram().rows()).containsExactly(new Row("[C", null, null, 906, 84168));
    }

    @Test
    void aCutFileIsComparedOnlyInItsOwnClasses() throws IOException {
        for (String cut : List.of(JMAP.substring(0, JMAP.indexOf("   3:")), JMAP.replaceAll("   [34]:.*\n", ""))) {
            Comparison comparison =
                    Comparison.of(read(JMAP).histogram(), read(cut), Optional.empty(), new Properties());
            assertThat(comparison.whole()).isFalse();
            assertThat(comparison.classes()).isEqualTo(2);
            assertThat(comparison.byteError()).isZero();
        }
    }

    @Test
    void anythingElseIsRefusedByLine() {
        Map.of(
                        "",
                        "line 1 is empty",
                        "\nhello\nworld",
                        "line 2 does not start",
                        JMAP.replace("240", "2,40"),
                        "line 5 is not a row",
                        JMAP.replace("  240", "1 240"),
                        "line 5 is not a row",
                        JMAP.replace("240", "241"),
                        "line 7 disagrees",
                        JMAP.replaceAll("   2:.*\n", ""),
                        "line 4 should be row 2",
                        JMAP + JMAP,
                        "line 8 follows the Total line",
                        JMAP.replace("\n", ""),
                        "--data-binary",
                        JMAP.replaceAll("(?s)(.)", "$1\0"),
                        "line 1 is not UTF-8",
                        JMAP.substring(0, JMAP.indexOf("   1:")),
                        "line 1 is a header with no rows")
                .forEach((text, message) -> assertThatThrownBy(() -> read(text))
                        .isInstanceOf(Refusal.class)
                        .hasMessageContaining(message));
    }

    @Test
    void theByteErrorLeavesFillersOutAndEachDifferenceHasAReason() throws IOException {
        Histogram ours = new Histogram(List.of(
                new Row("[B", null, null, 11000, 4611528 - 1000),
                new Row("shop.Order", null, "one", 2, 48),
                new Row("shop.Order", null, "other", 3, 72),
                new Row("A$$Lambda/0x0000000015040a10", null, null, 1, 16),
                new Row("shop.New", null, null, 1, 32)));
        Properties jvm = new Properties();
        jvm.setProperty("java.vm.info", "mixed mode, sharing");

        Comparison live = Comparison.of(ours, read(JMAP), Optional.empty(), jvm);
        assertThat(live.byteError()).isEqualTo((1000.0 + 120 + 32) / (4615880 - 4096));
        assertThat(live.differences())
                .extracting(Difference::bytes, Difference::reason)
                .containsExactly(
                        tuple(-4096L, Reason.FILLERS),
                        tuple(-1000L, Reason.CDS_OBJECTS),
                        tuple(-120L, Reason.UNSEEN_FRAMES),
                        tuple(32L, Reason.CHANGED));
        assertThat(Comparison.of(ours, read(JMAP), Optional.of(false), jvm).differences())
                .extracting(Difference::reason)
                .containsExactly(Reason.FILLERS, Reason.GARBAGE, Reason.GARBAGE, Reason.CHANGED);
    }

    private static SavedHistogram read(String text) throws IOException {
        return SavedHistogram.read(new BufferedReader(new StringReader(text)));
    }
}
