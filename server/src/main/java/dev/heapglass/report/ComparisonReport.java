package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.histogram.Comparison;
import dev.heapglass.histogram.Comparison.Difference;
import dev.heapglass.histogram.Comparison.Reason;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A comparison with the VM's histogram, cut to the {@code top} largest differences. */
public record ComparisonReport(Comparison comparison, int top) {
    public static final int DEFAULT_TOP = 20;

    public Object json() {
        return Json.object(
                "byteError", comparison.byteError(),
                "live", comparison.live(),
                "whole", comparison.whole(),
                "classes", comparison.classes(),
                "differingClasses", comparison.differences().size(),
                "ours", comparison.ours(),
                "vm", comparison.vm(),
                "reasons",
                        bytesByReason().entrySet().stream()
                                .map(e -> Json.object(
                                        "reason", e.getKey(), "bytes", e.getValue(), "meaning", meaning(e.getKey()))),
                "differences", shown());
    }

    public void text(Text out) {
        out.format("Byte error: %.2f%%", 100 * comparison.byteError());
        out.format(
                "%s of %s classes agree exactly.",
                Units.count(comparison.classes() - comparison.differences().size()), Units.count(comparison.classes()));
        if (!comparison.whole()) {
            out.line("The VM's histogram is cut short, so only the classes in it are compared.");
        }
        Table table = new Table()
                .right("our instances")
                .right("VM instances")
                .right("our bytes")
                .right("VM bytes")
                .right("difference")
                .left("reason")
                .left("class");
        for (Difference row : shown()) {
            addRow(table, row.ours(), row.vm(), Json.word(row.reason()), row.name());
        }
        addRow(table, comparison.ours(), comparison.vm(), "", "Total");
        out.blank().table(table);
        if (!comparison.differences().isEmpty()) {
            Table reasons = new Table().right("difference").left("reason").left("meaning");
            bytesByReason().forEach((reason, bytes) -> reasons.row(signed(bytes), reason, meaning(reason)));
            out.blank().table(reasons);
        }
    }

    private static void addRow(Table table, Comparison.Count ours, Comparison.Count vm, String reason, String name) {
        table.row(
                ours.instances(),
                vm.instances(),
                ours.bytes(),
                vm.bytes(),
                signed(ours.bytes() - vm.bytes()),
                reason,
                name);
    }

    private static String signed(long bytes) {
        return (bytes > 0 ? "+" : "") + bytes;
    }

    private List<Difference> shown() {
        return comparison.differences().stream().limit(top).toList();
    }

    private Map<Reason, Long> bytesByReason() {
        Map<Reason, Long> bytes = new EnumMap<>(Reason.class);
        comparison.differences().forEach(row -> bytes.merge(row.reason(), row.bytes(), Long::sum));
        return bytes;
    }

    private static String meaning(Reason reason) {
        return switch (reason) {
            case FILLERS -> "gaps that the collector left in the heap, which the VM counts as objects";
            case CDS_OBJECTS -> "objects that only the VM holds, most of them from its class data archive";
            case UNSEEN_FRAMES -> "held by frames that we cannot see (GET /roots) or by native code, or short-lived";
            case GARBAGE -> "dead objects, which jmap -histo counts and jmap -histo:live does not";
            case CHANGED -> "made or dropped between the two histograms";
        };
    }
}
