package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import fixture.serve.Guest;
import fixture.serve.Idle;
import fixture.serve.Sandboxed;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever happens to the agent, the host starts, runs and exits as it would without it. */
@Tag("jdks")
class StartingIT {
    @Test
    void underASecurityManagerTheDocumentedGrantIsEnough(@TempDir Path folder) throws IOException {
        assumeTrue(Jdk.VERSION < 24);
        Path policy = Files.writeString(
                folder.resolve("policy"),
                "grant codeBase \"" + Jdk.HEAPGLASS_JAR.toUri() + "\" { permission java.security.AllPermission; };");
        try (Host host = Fork.main(Sandboxed.class)
                .flags("-XX:+UseG1GC", "-Djava.security.manager", "-Djava.security.policy=" + policy)
                .options("cards=fixture")
                .start()) {
            host.await("ready");
            assertThat(host.ask("what is thrown?")).isEqualTo("java.security.AccessControlException");
            assertThat(host.histogram().of(Sandboxed.Item.class).instances()).isEqualTo(1000);
            assertThat(host.json("/cards").at("/rewriting/skipped")).isEmpty();
        }
    }

    private static final String AGENT = "-javaagent:" + Jdk.HEAPGLASS_JAR + "=port=0";
    private static final String G1 = "-XX:+UseG1GC";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    nonsense                 | unknown option 'nonsense'
                    host=0.0.0.0             | add tokenFile=FILE
                    tokenFile=missing        | cannot read tokenFile
                    tlsCert=none,tlsKey=none | cannot use tlsCert and tlsKey
                    """)
    void aBadOptionIsOneLine(String options, String message) {
        assertNotStarted(Fork.main(Idle.class).options(options), message);
    }

    @Test
    void aBusyPortIsOneLine() throws IOException {
        try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertNotStarted(
                    Fork.main(Idle.class).options("port=" + busy.getLocalPort()),
                    "cannot listen on 127.0.0.1:" + busy.getLocalPort());
        }
    }

    @Test
    void aBareRuntimeIsOneLine() {
        assertNotStarted(
                Fork.main(Idle.class).flags("--limit-modules", "java.base,java.instrument"),
                "--add-modules jdk.management");
    }

    @Test
    void theSmallestRuntimeThatTheMessageAsksForWorks() {
        try (Host host = Fork.main(Guest.class)
                .flags("--limit-modules", "java.instrument,jdk.management")
                .start()) {
            host.await("ready");
            assertThat(host.histogram().of("fixture.serve.Guest$Item").instances())
                    .isEqualTo(1234);
        }
    }

    /** Needs {@code OLD_JAVA_HOME}. Without it, {@link PackagingIT} still checks the version of the entry class. */
    @Test
    void anOldJvmIsOneLine() {
        String home = System.getenv("OLD_JAVA_HOME");
        assumeTrue(home != null, "OLD_JAVA_HOME names no JDK 8 or 11");
        Jdk.Result result = Jdk.run(Path.of(home, "bin", "java").toString(), AGENT, "-version");
        assertThat(result.exitCode()).isZero();
        assertThat(result.err()).startsWith("heapglass: not started: Java 17 or later is needed");
    }

    @Test
    void aSecondCopyIsIgnored() {
        Jdk.Result result = Fork.main(Idle.class).flags(AGENT).run();
        assertThat(result.ok()).isEqualTo("ready\n");
        assertThat(result.err())
                .matches("heapglass: listening on http://127.0.0.1:\\d+\nheapglass: already running.*\n");
    }

    @Test
    void javaToolOptionsReachHostsButNotTools(@TempDir Path directory) throws IOException {
        Map<String, String> environment = Map.of("JAVA_TOOL_OPTIONS", AGENT);
        Path copy = Files.copy(Jdk.HEAPGLASS_JAR, directory.resolve("copy.jar"));
        for (List<String> tool : List.of(
                List.of(Jdk.tool("jcmd"), "-h"),
                List.of(Jdk.tool("jmap"), "-h"),
                List.of(Jdk.tool("java"), "-jar", copy.toString(), "--version"))) {
            assertThat(Jdk.run(environment, tool).err())
                    .as("%s", tool)
                    .contains("Picked up")
                    .doesNotContain("heapglass: ");
        }
        Path source =
                Files.writeString(directory.resolve("A.java"), "class A { public static void main(String[] a) {} }");
        assertThat(Jdk.run(environment, List.of(Jdk.tool("java"), source.toString()))
                        .err())
                .contains("heapglass: listening");
    }

    @Test
    void theJvmExitsWhenMainReturnsDuringAWalk() {
        try (Host host = Fork.main(Guest.class).flags("-Xmx256m").start()) {
            host.await("ready");
            host.ask("grow 3000000");
            Jdk.await("a walk is under way", () -> {
                var unused = host.client().getAsync("/histogram");
                return host.json("/progress").get("running").asBoolean();
            });
            assertThat(host.awaitExit()).isZero();
            assertThat(host.stderr()).hasSize(1);
        }
    }

    @Test
    void theHostCannotTellThatItWasInspected(@TempDir Path directory) throws IOException {
        Path renamed = Files.copy(
                Jdk.HEAPGLASS_JAR,
                Files.createDirectory(directory.resolve("my agents")).resolve("a b.jar"));
        List<String> flags = Jdk.VERSION >= 24 ? List.of("--sun-misc-unsafe-memory-access=deny") : List.of();
        try (Host plain = Fork.main(Guest.class).flags(G1).withoutAgent().start();
                Host host = Fork.main(Guest.class)
                        .flags(G1)
                        .flags(flags)
                        .agentJar(renamed)
                        .start()) {
            plain.await("ready");
            host.await("ready");
            Files.delete(renamed);
            Examples.askAll(host, true);
            for (String question : List.of("properties", "sharing", "reflect", "logging")) {
                assertThat(host.ask(question).replaceAll("jdk.module.[\\w.]+, |sun.misc.unsafe.memory.access, ", ""))
                        .isEqualTo(plain.ask(question));
            }
            assertThat(host.ask("reflect") + " " + host.ask("logging")).isEqualTo("refused OwnLogManager");
            assertThat(host.ask("threads")).matches("\\[(heapglass-[\\w-]+, )+main \\(user\\)]");
            assertThat(host.awaitExit()).isZero();
            assertThat(host.stdout()).hasSize(8);
            assertThat(host.stderr())
                    .containsExactly("heapglass: listening on " + host.client().url());
        }
    }

    @Test
    void theHostsOwnLibrariesAndOursDoNotMeet() {
        List<Path> libraries = Jdk.jars("netty-", "byte-buddy-1", "jol-", "jackson-core", "jackson-jr");
        String setting = "-Dio.netty.allocator.type=pooled";
        try (Host plain = Fork.main(Guest.class)
                        .classPath(libraries)
                        .flags(G1, setting)
                        .withoutAgent()
                        .start();
                Host host = Fork.main(Guest.class)
                        .classPath(libraries)
                        .flags(G1, setting)
                        .start()) {
            plain.await("ready");
            host.await("ready");
            Examples.askAll(host, true);
            assertThat(host.ask("own"))
                    .contains("io.netty.buffer.PooledByteBufAllocator")
                    .isEqualTo(plain.ask("own"));
            assertThat(host.histogram().containing("dev.heapglass.lib.netty.buffer.Pool"))
                    .isEmpty();
        }
    }

    @Test
    void withATokenNoEndpointAnswersWithoutIt(@TempDir Path directory) throws IOException {
        Path token = Files.writeString(directory.resolve("token"), "s3cret");
        try (Host host = Fork.main(Idle.class).options("tokenFile=" + token).start()) {
            Client stranger = host.client();
            assertThat(stranger.withToken("s3cret").json("/").get("endpoints"))
                    .hasSizeGreaterThan(10)
                    .allSatisfy(endpoint -> {
                        String path = endpoint.get("path").asText().replaceAll("\\{.*}", "1");
                        assertThat(List.of(stranger.get(path), stranger.post(path), stranger.delete(path)))
                                .extracting(Client.Response::status)
                                .containsOnly(401);
                    });
        }
    }

    private static void assertNotStarted(Fork fork, String message) {
        Jdk.Result result = fork.run();
        assertThat(result.ok()).isEqualTo("ready\n");
        assertThat(result.err())
                .startsWith("heapglass: not started: ")
                .contains(message)
                .hasLineCount(1);
    }
}
