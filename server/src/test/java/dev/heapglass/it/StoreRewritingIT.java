package dev.heapglass.it;

import static dev.heapglass.it.CardHosts.RECORDED;
import static dev.heapglass.it.CardHosts.call;
import static dev.heapglass.it.CardHosts.column;
import static dev.heapglass.it.CardHosts.growth;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import fixture.cards.Hazards;
import fixture.cards.HookCalls;
import fixture.cards.recorded.Crowd;
import fixture.cards.recorded.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which rewriting stores could hurt a host. */
@Tag("jdks")
class StoreRewritingIT {
    private static Host host;

    @BeforeAll
    static void start(@TempDir Path classes) throws IOException {
        OddClassFiles.writeTo(classes);
        host = CardHosts.runner()
                .classPath(List.of(classes))
                .flags("--enable-preview")
                .options("cards=odd;" + RECORDED)
                .start();
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @Test
    void anInnerClassRunsAndItsEarlyStoreCounts() {
        assertThat(stores(Stores.class.getName(), "innerClass", "true")).isEqualTo(2);
    }

    @Test
    void finalVolatileAndInheritedFieldsAreStoredAndCounted() {
        assertThat(stores(Stores.class.getName(), "modifiers", "true")).isEqualTo(3);
        assertThat(growth(host, "dropped", () -> call(host, Stores.class, "modifiers")))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Subroutine", "Preview", "Prologue", "OldPrologue"})
    void anOddClassFileRunsRewritten(String name) {
        assertThat(stores("odd." + name, "run", "ok")).isOne();
    }

    @Test
    void aMethodThatWouldOutgrow64KbIsLeftAloneAndCounted() {
        assertThat(stores("odd.Huge", "run", "ok")).isOne();
        assertThat(skipped()).contains("odd.Huge.big");
    }

    @Test
    void aConstructorThatCannotBeFollowedIsLeftAloneAndCounted() {
        assertThat(stores("odd.Backward", "run", "ok")).isZero();
        assertThat(skipped()).contains("odd.Backward");
    }

    @Test
    void aStoreThatThrowsThrowsTheSameAndIsNotCounted() {
        String plain;
        try (Host alone = CardHosts.runner().withoutAgent().start()) {
            plain = call(alone, Stores.class, "failures");
        }
        assertThat(plain).contains("because \"some.missing\" is null", "ArrayStoreException", "System.arraycopy");
        assertThat(stores(Stores.class.getName(), "failures", plain)).isZero();
    }

    @Test
    void aStackThatOverflowsInTheHookLeavesTheRecordingWhole() {
        assertThat(call(host, Stores.class, "overflow")).isEqualTo("true");
        assertThat(stores(Stores.class.getName(), "thousand", "1000")).isEqualTo(1000);
    }

    @Test
    void aLoaderThatPassesOnlyJavaUpwardIsRecorded() {
        assertThat(stores(Hazards.class.getName(), "onlyJavaUpward", "1000")).isEqualTo(1000);
    }

    @Test
    void aLoaderThatHidesTheHookIsSkippedAndCounted() {
        assertThat(stores(Hazards.class.getName(), "allowList", "1000")).isZero();
        assertThat(skipped()).contains(Stores.class.getName());
    }

    @Test
    void recordedPluginsAreCollected() {
        try (Host plugins = CardHosts.runner().options("cards=" + RECORDED).start()) {
            call(plugins, Hazards.class, "plugins");
            assertThat(column(plugins.json("/cards").get("fields"), "field"))
                    .contains(Stores.class.getName() + ".shared");
            assertThat(call(plugins, Hazards.class, "pluginsAlive")).isEqualTo("0");
        }
    }

    @Test
    void aHostOnTheModulePathIsRecorded(@TempDir Path module) throws IOException {
        Path descriptor = Files.writeString(module.resolve("module-info.java"), "module app {}");
        Path main = Files.writeString(module.resolve("Main.java"), """
                package app;
                public class Main {
                    static Object kept;
                    public static void main(String[] args) throws Exception {
                        kept = args;
                        System.out.println("ready");
                        System.in.read();
                    }
                }
                """);
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        assertThat(javac.run(System.out, System.err, "-d", module.toString(), descriptor.toString(), main.toString()))
                .isZero();
        try (Host modular = Fork.program("-p", module.toString(), "-m", "app/app.Main")
                .flags("-XX:+UseG1GC", "-Xmx64m")
                .options("cards=app")
                .start()) {
            modular.await("ready");
            assertThat(modular.json("/cards").get("stores").asLong()).isOne();
        }
    }

    @Test
    void virtualThreadsNeverWaitAndWhatDoesNotFitIsCounted() {
        assumeTrue(Jdk.VERSION >= 21, "virtual threads");
        Fork fork = CardHosts.runner()
                .flags("-XX:GCCardSizeInBytes=128", "-Djdk.virtualThreadScheduler.parallelism=1")
                .flags("--add-opens=java.base/java.lang=ALL-UNNAMED")
                .options("cards=" + RECORDED);
        try (Host crowd = fork.start()) {
            call(crowd, Crowd.class, "prepare");
            assertThat(call(crowd, Hazards.class, "crowdWithNobodyDraining")).isEqualTo("true");
            JsonNode cards = crowd.json("/cards");
            assertThat(cards.get("stores").asLong()).isEqualTo(Crowd.STORES + 1);
            assertThat(cards.get("enqueued").asLong()).isBetween(200_000L, 1L << 18);
            assertThat(cards.get("dropped").asLong()).isGreaterThan(100_000);
            assertThat(column(cards.get("log"), "thread")).contains("ForkJoinPool-1-worker-1");
        }
    }

    @Test
    void theEndOfARecordingAndOfTheAgentRestoreTheBytecode() {
        try (Host attached = CardHosts.runner().withoutAgent().start()) {
            call(attached, Stores.class, "thousand");
            attached.attach("cards=" + RECORDED);
            assertThat(call(attached, HookCalls.class, "count")).isEqualTo("1000");
            attached.stop();
            assertThat(call(attached, HookCalls.class, "count")).isEqualTo("0");
            assertThat(attached.jcmd("Thread.print")).doesNotContain("heapglass-cards");

            attached.attach("stacks=false");
            assertThat(attached.json("/cards?seconds=1")
                            .at("/rewriting/classes")
                            .asInt())
                    .isPositive();
            assertThat(call(attached, HookCalls.class, "count")).isEqualTo("0");
        }
    }

    private static long stores(String type, String method, String result) {
        return growth(host, "stores", () -> assertThat(call(host, type, method)).isEqualTo(result));
    }

    private static List<String> skipped() {
        return column(host.json("/cards").at("/rewriting/skipped"), "name");
    }
}
