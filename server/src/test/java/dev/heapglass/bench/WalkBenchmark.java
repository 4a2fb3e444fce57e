package dev.heapglass.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heapglass.it.Client;
import dev.heapglass.it.Fork;
import dev.heapglass.it.Host;
import dev.heapglass.it.Jdk;
import fixture.bench.BenchHost;
import fixture.bench.Felt;
import fixture.bench.Heap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A histogram by heapglass beside those of its peers: how long each takes, and what the host feels meanwhile. */
@Command(name = "WalkBenchmark", showDefaultValues = true, sortOptions = false)
public final class WalkBenchmark implements Runnable {
    /** JOL and jamm need some 250 bytes of heap for each object. */
    private static final int MOST_OBJECTS_FOR_LIBRARIES = 22_000_000;

    private static final long BASELINE_MILLIS = 1000;

    enum Peer {
        /** {@code jmap -histo:live}, which the ratios refer to. */
        LIVE,
        /** {@code jmap -histo}. */
        ALL,
        JOL,
        JAMM,
        /** No inspection: what the host feels anyway. */
        NONE
    }

    @Option(names = "--heaps", split = ",", defaultValue = "shop", description = "${COMPLETION-CANDIDATES}")
    private List<Heap> heaps;

    @Option(names = "--millions", split = ",", defaultValue = "2,22", description = "objects in the heap")
    private List<Double> millions;

    @Option(
            names = "--collectors",
            split = ",",
            defaultValue = "G1",
            description = "Serial, Parallel, G1, Z, Shenandoah")
    private List<String> collectors;

    @Option(names = "--loads", split = ",", defaultValue = "0,500", description = "MB/s that the host allocates")
    private List<Integer> loads;

    @Option(names = "--threads", split = ",", defaultValue = "1,2", description = "walker threads; a new host for each")
    private List<Integer> threads;

    @Option(
            names = "--peers",
            split = ",",
            defaultValue = "live,all,jol,jamm,none",
            description = "${COMPLETION-CANDIDATES}")
    private List<Peer> peers;

    @Option(names = "--repetitions", defaultValue = "5", description = "of each measurement; JOL and jamm run once")
    private int repetitions;

    @Option(names = "--flag", description = "for the host's JVM, as --flag=-Xmn64m; may be repeated")
    private List<String> flags = new ArrayList<>();

    @Option(names = "--option", description = "for the agent, as --option=walker=portable; may be repeated")
    private List<String> options = new ArrayList<>();

    @Option(names = "--help", usageHelp = true)
    @SuppressWarnings("UnusedVariable") // picocli acts on it.
    private boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new WalkBenchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    private record Scene(Heap heap, int objects, String collector, int load) {}

    @Override
    public void run() {
        System.out.printf(
                "JDK %s, %d cores, medians of %d%n",
                Runtime.version(), Runtime.getRuntime().availableProcessors(), repetitions);
        for (Heap heap : heaps) {
            for (double size : millions) {
                for (String collector : collectors) {
                    for (int load : loads) {
                        compare(new Scene(heap, (int) (size * 1e6), collector, load));
                    }
                }
            }
        }
    }

    private void compare(Scene scene) {
        System.out.printf(
                Locale.ROOT,
                "%n%s heap, %,d objects, %s, allocating %d MB/s %s%n",
                scene.heap().name().toLowerCase(Locale.ROOT),
                scene.objects(),
                scene.collector(),
                scene.load(),
                String.join(" ", flags));
        WalkFigures figures = new WalkFigures();
        for (int i = 0; i < threads.size(); i++) {
            List<String> agent = new ArrayList<>(options);
            agent.add("threads=" + threads.get(i));
            try (Host host =
                    start(fork(scene, Heap.roomyMegabytes(scene.objects())).options(String.join(",", agent)))) {
                measureOurs(host, scene, "heapglass threads=" + threads.get(i), figures);
                // Last, because its full GCs change where the objects lie.
                if (i == threads.size() - 1) {
                    measureJmap(host, figures);
                }
            }
        }
        if (scene.objects() <= MOST_OBJECTS_FOR_LIBRARIES) {
            measureLibrary(scene, Peer.JOL, figures);
            measureLibrary(scene, Peer.JAMM, figures);
        }
        figures.print();
    }

    private void measureOurs(Host host, Scene scene, String name, WalkFigures figures) {
        // Starts the server, so that the first walk is cold but the HTTP is not.
        host.text("/");
        for (int i = 0; i <= repetitions; i++) {
            Timed<Client.Response> timed = time(
                    host, () -> host.client().acceptingJson().get("/histogram").ok());
            JsonNode reply = timed.result().json();
            figures.add(
                    i == 0 ? name + ", cold" : name,
                    timed.millis(),
                    timed.felt(),
                    reply.get("walk"),
                    isExact(scene, reply));
        }
    }

    private static boolean isExact(Scene scene, JsonNode reply) {
        return scene.heap()
                .known(scene.objects())
                .map(known -> reply.get("classes")
                        .valueStream()
                        .anyMatch(row -> row.get("name").asText().equals(known.className())
                                && row.get("instances").asLong() == known.instances()))
                .orElse(true);
    }

    private void measureJmap(Host host, WalkFigures figures) {
        repeat(Peer.NONE, "nothing", host, figures, WalkBenchmark::idle);
        repeat(Peer.ALL, "jmap -histo", host, figures, () -> host.jmap("-histo"));
        repeat(Peer.LIVE, WalkFigures.YARDSTICK, host, figures, () -> host.jmap("-histo:live"));
    }

    private void repeat(Peer peer, String name, Host host, WalkFigures figures, Supplier<String> action) {
        for (int i = 0; peers.contains(peer) && i < repetitions; i++) {
            Timed<String> timed = time(host, action);
            figures.add(name, timed.millis(), timed.felt());
        }
    }

    /** Each gets a host of its own, with the room that it needs, since it runs inside. */
    private void measureLibrary(Scene scene, Peer peer, WalkFigures figures) {
        if (!peers.contains(peer)) {
            return;
        }
        Path jamm = Jdk.jars("jamm-").get(0);
        Fork fork = fork(scene, 2000 + scene.objects() / 3500)
                .withoutAgent()
                .classPath(Jdk.jars("jol-core-"))
                .flags(
                        "-javaagent:" + jamm,
                        "-Djdk.attach.allowAttachSelf=true",
                        "-Djol.skipHotspotSAAttach=true",
                        "-Djol.magicFieldOffset=true")
                // Without these, both would be slowed by an exception for each field of a JDK class.
                .flags("--add-opens=java.base/java.lang=ALL-UNNAMED", "--add-opens=java.base/java.util=ALL-UNNAMED");
        String command = peer.name().toLowerCase(Locale.ROOT);
        try (Host host = start(fork)) {
            Timed<String> timed = time(host, () -> {
                host.send(command);
                return host.await("measured ");
            });
            if (timed.result().contains("nothing")) {
                figures.fail(command, timed.result());
            } else {
                figures.add(command, timed.millis(), timed.felt());
            }
        }
    }

    private Fork fork(Scene scene, long megabytes) {
        return Fork.main(BenchHost.class)
                .classPath(Jdk.jars("h2-"))
                // A fixed size, or each full GC would shrink the heap and the next measurement would pay to grow it.
                .flags("-Xms" + megabytes + "m", "-Xmx" + megabytes + "m", "-XX:+Use" + scene.collector() + "GC")
                .flags(flags)
                .args(scene.heap().name(), String.valueOf(scene.objects()), String.valueOf(scene.load()));
    }

    private static Host start(Fork fork) {
        Host host = fork.start();
        for (String line = host.readLine(); !line.equals("ready"); line = host.readLine()) {
            System.err.println(line);
        }
        return host;
    }

    private record Timed<T>(T result, double millis, Felt felt) {}

    private static <T> Timed<T> time(Host host, Supplier<T> action) {
        host.send("begin");
        host.await("begun");
        long start = System.nanoTime();
        T result = action.get();
        double millis = (System.nanoTime() - start) / 1e6;
        host.send("end");
        return new Timed<>(result, millis, Felt.parse(host.await("felt ")));
    }

    private static String idle() {
        try {
            Thread.sleep(BASELINE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return "";
    }
}
