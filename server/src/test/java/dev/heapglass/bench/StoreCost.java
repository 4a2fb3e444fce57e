package dev.heapglass.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heapglass.it.Client;
import dev.heapglass.it.Jdk;
import fixture.cards.recorded.Writes;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * What recording adds to one store, by the filter that the store meets. The arguments choose among the phases: no agent
 * ({@code plain}), {@code before}, {@code recording} and {@code after}.
 *
 * <p>The real G1's refinement is off. It costs about 250 ns a card with or without us, and its noise would hide ours.
 */
@State(Scope.Thread)
public class StoreCost {
    private static final int CARDS = 1 << 17;
    private static final int SLOTS_PER_CARD = 128;
    private static final String PACKAGE = Writes.class.getPackageName();

    @Param("plain")
    public String phase;

    private final Object[] old = new Object[CARDS * SLOTS_PER_CARD];
    private Writes young;
    private Object neighbour;
    private int card;

    @Setup(Level.Trial)
    public void enterPhase() {
        if (phase.equals("after")) {
            Writes.field(new Writes(), old);
            agent().text("/cards?seconds=1&packages=" + PACKAGE);
        }
    }

    @Setup(Level.Iteration)
    public void allocate() {
        young = new Writes();
        neighbour = new Object();
    }

    /** Shows that the stores met the filter that they were meant to. */
    @TearDown(Level.Trial)
    public void showOutcomes() {
        if (phase.equals("recording")) {
            JsonNode cards = agent().json("/cards?log=0");
            System.out.println(
                    cards.get("filtered") + " enqueued " + cards.get("enqueued") + " dropped " + cards.get("dropped"));
        }
    }

    @Benchmark
    public void sameRegion() {
        Writes.field(young, neighbour);
    }

    @Benchmark
    public void nullValue() {
        Writes.field(young, null);
    }

    @Benchmark
    public void youngCard() {
        Writes.field(young, old);
    }

    @Benchmark
    public void alreadyDirty() {
        Writes.element(old, card, neighbour);
    }

    @Benchmark
    public void enqueued() {
        Writes.element(old, (card++ & (CARDS - 1)) * SLOTS_PER_CARD, neighbour);
    }

    private static Client agent() {
        return new Client("http://127.0.0.1:" + Integer.getInteger("agent.port"));
    }

    public static void main(String[] args) throws IOException, RunnerException {
        // JMH's forks get this class path, and must find the agent's classes in its jar alone.
        System.setProperty(
                "java.class.path",
                Stream.concat(
                                Stream.of(Jdk.TEST_CLASSES),
                                Jdk.jars("jmh-", "jopt-", "commons-math", "jackson-").stream())
                        .map(Path::toString)
                        .collect(Collectors.joining(File.pathSeparator)));
        List<String> rows = new ArrayList<>();
        for (String phase : args.length > 0 ? List.of(args) : List.of("plain", "before", "recording", "after")) {
            OptionsBuilder options = new OptionsBuilder();
            options.include(StoreCost.class.getName())
                    .param("phase", phase)
                    .jvmArgs(flags(phase))
                    .forks(1)
                    .warmupIterations(3)
                    .warmupTime(TimeValue.milliseconds(250))
                    .measurementIterations(5)
                    .measurementTime(TimeValue.milliseconds(200))
                    .addProfiler(GCProfiler.class)
                    .shouldFailOnError(true);
            for (RunResult result : new Runner(options.build()).run()) {
                rows.add(String.format(
                        "%-10s %-45s %6.2f ns  %.3f bytes",
                        phase,
                        result.getParams().getBenchmark(),
                        1e9 / result.getPrimaryResult().getStatistics().getPercentile(50),
                        result.getSecondaryResults()
                                .get("gc.alloc.rate.norm")
                                .getStatistics()
                                .getPercentile(50)));
            }
        }
        rows.forEach(System.out::println);
    }

    private static String[] flags(String phase) throws IOException {
        List<String> flags = new ArrayList<>(List.of("-XX:+UseG1GC", "-Xms512m", "-Xmx512m", "-Xmn256m"));
        flags.addAll(
                Jdk.VERSION >= 21
                        ? List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-G1UseConcRefinement")
                        : List.of("-XX:-G1UseAdaptiveConcRefinement", "-XX:G1ConcRefinementGreenZone=100000"));
        if (!phase.equals("plain")) {
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                flags.add("-Dagent.port=" + free.getLocalPort());
                flags.add("-javaagent:" + Jdk.HEAPGLASS_JAR + "=port=" + free.getLocalPort()
                        + (phase.equals("recording") ? ",cards=" + PACKAGE : ""));
            }
        }
        return flags.toArray(String[]::new);
    }
}
