package dev.heapglass.report;

import dev.heapglass.cards.CardReport;
import dev.heapglass.cards.LogPage;
import dev.heapglass.cards.Totals;
import dev.heapglass.inspect.Cards;
import dev.heapglass.jdk.Release;
import dev.heapglass.stores.StoreRewriting;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The simulated card queue as JSON. */
public final class CardJson {
    static final String MODEL = "This is the barrier of " + Release.RELEASES_WITH_CARD_QUEUE
            + (Release.HAS_CARD_QUEUE
                    ? "."
                    : ". This JVM's G1 has no queue: it marks a second card table instead (JEP 522).");

    /** The stores that no rewriting of bytecode reaches. */
    static final List<String> UNSEEN = List.of(
            "native code (JNI, clone, reflection)",
            "Unsafe",
            "VarHandle and MethodHandle (so atomics)",
            "hidden classes",
            "packages not recorded");

    private CardJson() {}

    public static Map<String, @Nullable Object> nothingRecorded() {
        Map<String, @Nullable Object> json = totals(false, Totals.NONE);
        json.putAll(Json.object("sites", List.of(), "fields", List.of(), "regions", List.of(), "log", List.of()));
        return json;
    }

    public static Map<String, @Nullable Object> of(Cards.Answer answer, int top) {
        CardReport report = answer.report();
        Map<String, @Nullable Object> json = totals(answer.recording(), report.totals());
        json.put("packages", answer.packages().names());
        json.put("millis", report.millis());
        json.put("collections", report.collections());
        json.put("heap", report.geometry());
        json.put("queues", report.zones());
        json.put("sites", report.sites().stream().limit(top).map(CardJson::of));
        json.put("fields", report.fields().stream().limit(top));
        json.put("regions", report.regions());
        json.put("rewriting", of(answer.reach(), top));
        json.put("unseen", UNSEEN);
        json.put("log", answer.log().entries().stream().map(CardJson::of));
        json.put("logLost", answer.log().lost());
        json.put("lastSequence", answer.log().last());
        return json;
    }

    public static Map<String, @Nullable Object> of(LogPage.Entry entry) {
        Map<String, @Nullable Object> json =
                Json.object("sequence", entry.sequence(), "event", entry.event(), "thread", entry.thread());
        json.putAll(
                switch (entry.event()) {
                    case DIRTIED -> Json.object("card", entry.first(), "region", entry.region());
                    case COMPLETED, FLUSHED -> Json.object("cards", entry.first(), "completedBuffers", entry.second());
                    case REFINED -> Json.object("cards", entry.first(), "cardsLeft", entry.second());
                    case GC -> Json.object("cards", entry.first(), "collection", entry.second());
                });
        CardReport.Source source = entry.source();
        if (source != null) {
            json.putAll(Json.object("field", source.field(), "site", source.frame(), "line", line(source)));
        }
        return json;
    }

    private static Map<String, @Nullable Object> totals(boolean recording, Totals totals) {
        Map<String, @Nullable Object> json =
                Json.object("simulated", true, "model", MODEL, "recording", recording, "stores", totals.stores());
        Map<String, @Nullable Object> filtered = Json.members(totals);
        filtered.keySet().removeAll(List.of("enqueued", "dropped"));
        json.putAll(Json.object("filtered", filtered, "enqueued", totals.enqueued(), "dropped", totals.dropped()));
        return json;
    }

    private static Map<String, @Nullable Object> of(CardReport.SiteCards site) {
        CardReport.Source source = site.source();
        Map<String, @Nullable Object> json = Json.object("site", source.frame(), "enqueued", site.enqueued());
        json.put("class", source.className());
        json.put("method", source.method());
        json.put("file", source.file());
        json.put("line", line(source));
        json.put("kind", source.kind());
        json.put("field", source.field());
        return json;
    }

    private static Map<String, @Nullable Object> of(StoreRewriting.Reach reach, int top) {
        Map<String, @Nullable Object> json = Json.object("classes", reach.classes());
        json.put("pauses", reach.pauses());
        json.put("longestPauseMillis", reach.longestPauseMillis());
        json.put("skippedCount", reach.skipped().size());
        json.put(
                "skipped",
                reach.skipped().entrySet().stream()
                        .limit(top)
                        .map(skip -> Json.object("name", skip.getKey(), "reason", skip.getValue())));
        json.put("leftOut", loops(reach.leftOut()));
        json.put("unrestored", loops(reach.unrestored()));
        json.put("missedMethodCount", reach.runningMethods().size());
        json.put("missedMethods", reach.runningMethods().stream().limit(top));
        return json;
    }

    public static List<Map<String, @Nullable Object>> loops(Map<String, String> methodByClass) {
        return methodByClass.entrySet().stream()
                .map(loop -> Json.object("class", loop.getKey(), "method", loop.getValue()))
                .toList();
    }

    private static @Nullable Integer line(CardReport.Source source) {
        return source.line() == 0 ? null : source.line();
    }
}
