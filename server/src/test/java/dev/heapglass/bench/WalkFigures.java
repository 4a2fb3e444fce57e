package dev.heapglass.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heapglass.base.Units;
import dev.heapglass.report.Table;
import dev.heapglass.report.Text;
import fixture.bench.Felt;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The measurements of one scene, by tool, and the table of their medians. */
final class WalkFigures {
    /** The tool that ratios refer to. */
    static final String YARDSTICK = "jmap -histo:live";

    private final Map<String, List<Sample>> samplesByTool = new LinkedHashMap<>();
    private final List<String> failures = new ArrayList<>();

    /** For a peer, {@code walk} is null. */
    private record Sample(double millis, Felt felt, JsonNode walk, boolean exact) {}

    void add(String tool, double millis, Felt felt) {
        add(tool, millis, felt, null, true);
    }

    void add(String tool, double millis, Felt felt, JsonNode walk, boolean exact) {
        samplesByTool.computeIfAbsent(tool, key -> new ArrayList<>()).add(new Sample(millis, felt, walk, exact));
    }

    void fail(String tool, String why) {
        failures.add(tool + " " + why);
    }

    void print() {
        Table table = new Table().left("");
        List.of("wall ms", "x live", "stall ms", "of live", "p99 ms", "GC ms", "GCs", "ms/GC")
                .forEach(table::right);
        List.of("objects", "ns/object", "heap", "native", "tries", "right").forEach(table::right);
        samplesByTool.forEach((tool, samples) -> {
            List<Object> cells = new ArrayList<>(List.of(tool));
            cells.addAll(hostCells(samples));
            cells.addAll(samples.get(0).walk() == null ? List.of("", "", "", "", "", "") : walkCells(samples));
            table.row(cells.toArray());
        });
        Text text = new Text(System.out).table(table);
        failures.forEach(text::line);
    }

    private List<String> hostCells(List<Sample> samples) {
        List<Sample> yardstick = samplesByTool.get(YARDSTICK);
        double wall = median(samples, Sample::millis);
        double stall = median(samples, WalkFigures::stall);
        long gcMillis =
                samples.stream().mapToLong(sample -> sample.felt().gcMillis()).sum();
        long gcPauses =
                samples.stream().mapToLong(sample -> sample.felt().gcPauses()).sum();
        return List.of(
                fixed(wall, 0),
                yardstick == null ? "" : fixed(wall / median(yardstick, Sample::millis), 2),
                fixed(stall, 1),
                yardstick == null ? "" : "1/" + fixed(median(yardstick, WalkFigures::stall) / stall, 0),
                fixed(median(samples, sample -> sample.felt().p99Millis()), 1),
                fixed(median(samples, sample -> (double) sample.felt().gcMillis()), 0),
                fixed(median(samples, sample -> (double) sample.felt().gcPauses()), 0),
                gcPauses == 0 ? "" : fixed((double) gcMillis / gcPauses, 1));
    }

    /** The last cell counts the walks that were complete and, where the heap's contents are known, exact. */
    private static List<String> walkCells(List<Sample> samples) {
        long right = samples.stream()
                .filter(sample ->
                        sample.exact() && sample.walk().get("complete").asBoolean())
                .count();
        long objects = reported(samples, "objects");
        return List.of(
                Units.count(objects),
                fixed(median(samples, Sample::millis) * 1e6 / objects, 1),
                Units.bytes(reported(samples, "heapBytes")),
                Units.bytes(reported(samples, "nativeBytes")),
                Units.count(reported(samples, "attempts")),
                right + "/" + samples.size());
    }

    private static long reported(List<Sample> samples, String member) {
        return Math.round(median(samples, sample -> sample.walk().get(member).asDouble()));
    }

    private static double stall(Sample sample) {
        return sample.felt().stallMillis();
    }

    private static double median(List<Sample> samples, ToDoubleFunction<Sample> figure) {
        double[] sorted = samples.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static String fixed(double value, int decimals) {
        return String.format(Locale.ROOT, "%." + decimals + "f", value);
    }
}
