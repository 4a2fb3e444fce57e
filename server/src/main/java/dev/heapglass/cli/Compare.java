package dev.heapglass.cli;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.heapglass.histogram.Comparison;
import dev.heapglass.histogram.Histogram;
import dev.heapglass.report.ComparisonReport;
import dev.heapglass.report.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes our histogram and then the VM's, whose GC changes the heap. They are compared here, at no cost to the host. */
final class Compare {
    /** What is needed of the agent's JSON. */
    public record Answer(List<Line> classes, Walk walk) {}

    public record Line(String name, @Nullable String module, long instances, long bytes) {}

    public record Walk(List<String> warnings) {}

    private Compare() {}

    static void run(Target target, AgentClient client, int top, Text out) throws IOException, InterruptedException {
        // What the agent loads to answer at all belongs in both histograms, or in neither.
        client.text("GET", "/?format=json");
        Answer ours;
        try (InputStream json = ProgressLine.get(client, "/histogram?format=json")) {
            ours = JSON.std.beanFrom(Answer.class, json);
        }
        Histogram histogram = new Histogram(ours.classes().stream()
                .map(line -> new Histogram.Row(line.name(), line.module(), null, line.instances(), line.bytes()))
                .toList());
        Comparison comparison =
                Comparison.of(histogram, target.liveHistogram(), Optional.of(true), target.systemProperties());
        out.warnings(ours.walk().warnings());
        new ComparisonReport(comparison, top).text(out);
    }
}
