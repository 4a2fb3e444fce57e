package dev.heapglass.endpoints;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Param;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.histogram.Sample;
import dev.heapglass.inspect.History;
import dev.heapglass.inspect.Inspector;
import dev.heapglass.inspect.References;
import dev.heapglass.inspect.Watch;
import dev.heapglass.report.HistoryReport;
import dev.heapglass.report.Metrics;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Timed walks and Prometheus metrics. No request here starts a walk. */
public final class MetricsEndpoints implements Endpoints {
    private static final Param<Integer> TOP = Param.integer("top", "how many classes", 1, Sample.CLASSES);
    private static final int HISTORY_CLASSES = 10;
    private static final int METRIC_CLASSES = 20;
    private static final Duration UNWATCHED_SPACING = Duration.ofSeconds(2);

    private final References references;
    private final CardEndpoints cards;
    private final History history;
    private final Optional<Watch> watch;

    public MetricsEndpoints(Inspector inspector, ReferenceEndpoints referenceEndpoints, CardEndpoints cards) {
        Optional<Duration> period = Optional.ofNullable(inspector.settings().watch());
        this.cards = cards;
        references = referenceEndpoints.references();
        history = new History(period.map(it -> it.dividedBy(2)).orElse(UNWATCHED_SPACING));
        inspector.onWalk(history::walked);
        watch = period.map(it -> Watch.start(inspector, references, history, it));
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get("/history", "The heap over time, and the classes that keep growing.", this::history)
                        .params(Param.CLASS, TOP)
                        .quick(),
                Endpoint.get("/metrics", "The last walks' figures for Prometheus. Never starts a walk.", this::metrics)
                        .params(TOP)
                        .quick());
    }

    @Override
    public void close() {
        watch.ifPresent(Watch::close);
    }

    private Reply history(Request request) {
        Predicate<String> classes =
                name -> request.get(Param.CLASS).map(it -> it.test(name)).orElse(true);
        HistoryReport report =
                new HistoryReport(history, watch.map(Watch::status), classes, request.get(TOP, HISTORY_CLASSES));
        return Reply.of(report::json, report::print);
    }

    private Reply metrics(Request request) {
        Metrics metrics = new Metrics();
        metrics.history(history, request.get(TOP, METRIC_CLASSES));
        watch.map(Watch::status).ifPresent(metrics::watch);
        references.lastTotals().ifPresent(metrics::references);
        metrics.cards(cards.totals(), cards.isRecording());
        return Reply.bytes(
                Metrics.CONTENT_TYPE, out -> out.write(metrics.toString().getBytes(UTF_8)));
    }
}
