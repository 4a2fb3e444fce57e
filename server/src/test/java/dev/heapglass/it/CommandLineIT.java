package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import fixture.serve.Guest;
import fixture.serve.Idle;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.util.Base64;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("jdks")
class CommandLineIT {
    @TempDir
    private Path directory;

    @Test
    void attachWorksTwiceAndAfterStopAndFromAnotherCopy() throws IOException {
        try (Host host = Fork.main(Guest.class).withoutAgent().start()) {
            host.await("ready");
            String pid = Long.toString(host.pid());
            Client client = host.attach("");
            assertThat(Jdk.cli("attach", pid, "port=0")).isEqualTo(new Jdk.Result(0, client.url() + "\n", ""));
            assertThat(Jdk.cli("list").ok()).containsPattern(pid + " +yes +fixture.serve.Guest");
            assertThat(host.histogram().of("fixture.serve.Guest$Item").instances())
                    .isEqualTo(1234);

            host.stop();
            assertThat(host.ask("threads")).isEqualTo("[main (user)]");
            try (ServerSocket freed = new ServerSocket(client.port(), 1, InetAddress.getLoopbackAddress())) {
                assertFails(Jdk.cli("attach", pid, "port=" + freed.getLocalPort()), "cannot listen on");
            }
            Jdk.await(
                    "the agent's loader is collected",
                    () -> host.jmapLive().containing("PrivateLoader").isEmpty());

            Path copy = Files.copy(Jdk.HEAPGLASS_JAR, directory.resolve("newer copy.jar"));
            String url = Jdk.run(Jdk.tool("java"), "-jar", copy.toString(), "attach", pid, "port=0")
                    .ok()
                    .strip();
            assertThat(new Client(url).text("/histogram")).contains("Guest$Item");
            assertThat(host.awaitExit()).isZero();
        }
    }

    @Test
    void compareWarnsOfThePauseAndLeavesNoAgentBehind() {
        try (Host host = Fork.main(Guest.class).withoutAgent().start()) {
            host.await("ready");
            host.ask("grow 1000000");
            Jdk.Result result = Jdk.cli("compare", Long.toString(host.pid()));
            assertThat(result.err()).contains("will pause JVM " + host.pid());
            assertThat(result.ok())
                    .containsPattern("(?m)^Byte error: [0-4]\\.\\d\\d%$")
                    .contains("Total")
                    .doesNotContain("Guest$Item");
            assertThat(host.ask("threads")).isEqualTo("[main (user)]");
        }
    }

    @Test
    void theTokenAndTlsWorkFromTheCommandLine() throws Exception {
        Path token = Files.writeString(directory.resolve("token"), "s3cret\n");
        Path wrong = Files.writeString(directory.resolve("wrong"), "other\n");
        String tls = selfSigned();
        try (Host host =
                Fork.main(Guest.class).options("tokenFile=" + token + "," + tls).start()) {
            host.await("ready");
            String pid = Long.toString(host.pid());
            assertThat(host.client().url()).startsWith("https://");
            assertThat(Jdk.cli("get", pid, "/histogram?class=[[L*Item;").ok()).contains("[[Lfixture.serve.Guest$Item;");
            assertFails(Jdk.cli("cancel", pid, "--token-file", wrong.toString()), "the token is missing or wrong");
            assertThat(host.ask("logging")).isEqualTo("OwnLogManager");
        }
        pem(
                "PRIVATE KEY",
                KeyPairGenerator.getInstance("EC")
                        .generateKeyPair()
                        .getPrivate()
                        .getEncoded());
        assertThat(Fork.main(Idle.class).options(tls).run().err()).contains("is not the key of the first certificate");
    }

    @Test
    void aProcessThatIsNoJvmIsNotSignalled() throws IOException {
        Process cat = new ProcessBuilder("cat").start();
        try {
            assertFails(Jdk.cli("attach", Long.toString(cat.pid()), "port=0"), "is not a HotSpot JVM");
            assertThat(cat.isAlive()).isTrue();
        } finally {
            cat.destroy();
        }
        assertFails(Jdk.cli("stop", "999999999"), "no process has the pid 999999999");
    }

    @Test
    void disabledAttachIsExplained() {
        try (Host host = Fork.main(Idle.class)
                .withoutAgent()
                .flags("-XX:+DisableAttachMechanism")
                .start()) {
            host.await("ready");
            assertFails(Jdk.cli("attach", Long.toString(host.pid()), "port=0"), "without -XX:+DisableAttachMechanism");
        }
        try (Host host = Fork.main(Idle.class)
                .withoutAgent()
                .flags("-XX:-EnableDynamicAgentLoading")
                .start()) {
            host.await("ready");
            assertFails(Jdk.cli("attach", Long.toString(host.pid()), "port=0"), "-XX:+EnableDynamicAgentLoading");
        }
    }

    @Test
    void anotherUsersJvmIsExplained() throws IOException {
        Path setpriv = Path.of("/usr/bin/setpriv");
        assumeTrue(System.getProperty("user.name").equals("root") && Files.exists(setpriv), "only root has two users");
        assumeTrue(
                Jdk.run(setpriv.toString(), "--reuid=65534", Jdk.tool("java"), "-version")
                                .exitCode()
                        == 0,
                "another user cannot read this JDK");
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path jar = Files.copy(Jdk.HEAPGLASS_JAR, directory.resolve("heapglass.jar"));
        try (Host host = Fork.main(Idle.class).withoutAgent().start()) {
            host.await("ready");
            assertFails(
                    Jdk.run(
                            setpriv.toString(),
                            "--reuid=65534",
                            Jdk.tool("java"),
                            "-jar",
                            jar.toString(),
                            "stop",
                            Long.toString(host.pid())),
                    "belongs to root: run this as that user");
        }
    }

    @Test
    void wrongUsageIsExitCode2() {
        assertThat(Jdk.cli("--help").ok()).contains("list", "attach", "stop", "compare");
        assertThat(Jdk.cli("--version").ok()).matches("heapglass \\d+\\.\\d+.*\n");
        assertThat(Jdk.cli().exitCode()).isEqualTo(2);
        Jdk.Result badOption = Jdk.cli("attach", "999999999", "prot=1");
        assertThat(badOption.exitCode()).isEqualTo(2);
        assertThat(badOption.err()).contains("unknown option 'prot'");
    }

    private static void assertFails(Jdk.Result result, String message) {
        assertThat(result.err()).startsWith("heapglass: ").contains(message).hasLineCount(1);
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
    }

    /** Writes a certificate and its key as PEM, and returns the options that name them. */
    private String selfSigned() throws Exception {
        Path store = directory.resolve("store.p12");
        Jdk.run(
                        Jdk.tool("keytool"),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-storepass",
                        "changeit",
                        "-keystore",
                        store.toString())
                .ok();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "changeit".toCharArray());
        return "tlsCert=" + pem("CERTIFICATE", keys.getCertificate("mykey").getEncoded()) + ",tlsKey="
                + pem(
                        "PRIVATE KEY",
                        keys.getKey("mykey", "changeit".toCharArray()).getEncoded());
    }

    private Path pem(String kind, byte[] der) throws IOException {
        return Files.writeString(
                directory.resolve(kind + ".pem"),
                "-----BEGIN " + kind + "-----\n" + Base64.getMimeEncoder().encodeToString(der) + "\n-----END " + kind
                        + "-----\n");
    }
}
