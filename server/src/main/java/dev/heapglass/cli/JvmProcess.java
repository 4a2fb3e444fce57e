package dev.heapglass.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What can be learnt of a process without touching it. Only Linux, with its {@code /proc}, tells much. */
record JvmProcess(long pid) {
    private static final boolean HAS_PROC = Files.exists(Path.of("/proc/self/status"));
    private static final int SIGQUIT = 3;

    /** Attaching sends SIGQUIT, which ends any process but a JVM that expects it. JDK 17 sends it without looking. */
    void checkAttachable() {
        ProcessHandle.Info info = ProcessHandle.of(pid)
                .orElseThrow(() -> new Failure("no process has the pid " + pid + ": 'list' shows the JVMs"))
                .info();
        String me = ProcessHandle.current().info().user().orElse("root");
        String owner = info.user().orElse(me);
        if (!owner.equals(me) && !me.equals("root")) {
            throw new Failure(
                    "process " + pid + " belongs to " + owner + ": run this as that user, with sudo -u " + owner);
        }
        if (!isJvm()) {
            throw new Failure("process " + pid + " is not a HotSpot JVM: 'list' shows the JVMs");
        }
        if (List.of(info.arguments().orElse(new String[0])).contains("-XX:+DisableAttachMechanism")) {
            throw attachDisabled();
        }
        if (HAS_PROC && !catchesSigquit() && !hasAttachSocket()) {
            throw new Failure("JVM " + pid + " is not ready for attach: try again once it has started;"
                    + " if it runs with -Xrs, restart it with -javaagent");
        }
    }

    Failure attachDisabled() {
        return new Failure("JVM " + pid
                + " has attach disabled: restart it without -XX:+DisableAttachMechanism, or with -javaagent");
    }

    /** Judged by the names of its threads; empty where these cannot be read. */
    Optional<Boolean> runsAgent() {
        try (Stream<Path> threads = Files.list(proc("task"))) {
            return Optional.of(
                    threads.anyMatch(thread -> read(thread.resolve("comm")).startsWith("heapglass-")));
        } catch (IOException | UncheckedIOException e) {
            return Optional.empty();
        }
    }

    /** Whether its loopback is known not to be ours, as in a container. */
    boolean hasOwnNetwork() {
        try {
            return !Files.readSymbolicLink(proc("ns/net")).equals(Files.readSymbolicLink(Path.of("/proc/self/ns/net")));
        } catch (IOException e) {
            return false;
        }
    }

    private boolean isJvm() {
        String id = Long.toString(pid);
        if (HAS_PROC && !status("Tgid").equals(id)) {
            return false;
        }
        String maps = read(proc("maps"));
        return maps.isEmpty()
                ? VirtualMachine.list().stream().anyMatch(vm -> vm.id().equals(id))
                : maps.contains("/libjvm.so");
    }

    private boolean catchesSigquit() {
        return (Long.parseUnsignedLong("0" + status("SigCgt"), 16) & (1L << (SIGQUIT - 1))) != 0;
    }

    private boolean hasAttachSocket() {
        String innermostPid = status("NSpid").replaceAll(".*\\s", "");
        return Files.exists(proc("root/tmp/.java_pid" + (innermostPid.isEmpty() ? pid : innermostPid)));
    }

    private String status(String field) {
        return read(proc("status"))
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1).strip())
                .findFirst()
                .orElse("");
    }

    private Path proc(String file) {
        return Path.of("/proc/" + pid, file);
    }

    /** Empty if it is not there, or not ours to read. */
    private static String read(Path file) {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
