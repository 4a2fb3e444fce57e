package dev.heapglass.endpoints;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Param;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.histogram.Comparison;
import dev.heapglass.histogram.Histogram;
import dev.heapglass.histogram.Histogram.Grouping;
import dev.heapglass.histogram.JmapText;
import dev.heapglass.histogram.SavedHistogram;
import dev.heapglass.inspect.Inspector;
import dev.heapglass.report.ComparisonReport;
import dev.heapglass.report.Json;
import dev.heapglass.walk.Walk;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Optional;

/** Live objects by class. */
public final class HistogramEndpoints implements Endpoints {
    private static final Param<Grouping> BY = Param.choice("by", "add up the classes of each", Grouping.class);
    private static final Param<Boolean> LIVE =
            Param.flag("live", "whether the VM collected garbage first; guessed if left out");

    private final Inspector inspector;

    public HistogramEndpoints(Inspector inspector) {
        this.inspector = inspector;
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get("/histogram", "Live objects by class, as jmap -histo:live prints them.", this::histogram)
                        .params(Param.TOP, Param.CLASS, BY)
                        .example("/histogram?top=20"),
                Endpoint.post(
                                "/histogram/compare",
                                "Ours beside the output of jmap or jcmd in the body.",
                                this::compare)
                        .params(Param.TOP, LIVE)
                        .takesBody());
    }

    private Reply histogram(Request request) throws InterruptedException {
        Walk<?> walk = inspector.census();
        Histogram all = Histogram.of(walk.classes());
        Histogram wanted = request.get(Param.CLASS).map(all::filter).orElse(all);
        Optional<Grouping> by = request.get(BY);
        Histogram histogram = by.map(wanted::groupBy).orElse(wanted);
        int top = Math.min(
                request.get(Param.TOP, Integer.MAX_VALUE), histogram.rows().size());
        return Reply.walked(
                walk.summary(),
                () -> Json.object(
                        "classes", histogram.rows().subList(0, top),
                        "total", Json.object("instances", histogram.instances(), "bytes", histogram.bytes())),
                text -> JmapText.write(histogram, by.map(Json::word).orElse(JmapText.CLASSES), top, text::line));
    }

    private Reply compare(Request request) throws IOException, InterruptedException {
        SavedHistogram saved = SavedHistogram.read(new BufferedReader(new InputStreamReader(request.body(), UTF_8)));
        Walk<?> walk = inspector.census();
        ComparisonReport report = new ComparisonReport(
                Comparison.of(Histogram.of(walk.classes()), saved, request.get(LIVE), System.getProperties()),
                request.get(Param.TOP, ComparisonReport.DEFAULT_TOP));
        return Reply.walked(walk.summary(), report::json, report::text);
    }
}
