package dev.heapglass.report;

import static dev.heapglass.base.Units.count;
import static dev.heapglass.base.Units.percent;

import dev.heapglass.base.Units;
import dev.heapglass.cards.CardReport;
import dev.heapglass.cards.LogPage;
import dev.heapglass.cards.Totals;
import dev.heapglass.inspect.Cards;
import dev.heapglass.stores.StoreRewriting;
import java.util.List;
import java.util.Map;

/** The simulated card queue for a terminal. */
public final class CardText {
    private static final String TITLE = "Simulated G1 card queue";
    private static final String FOLLOWED_ROW = "%10s  %-9s  %-20s  %s";

    private CardText() {}

    public static void nothingRecorded(Text text) {
        text.line(TITLE + ": nothing has been recorded.")
                .line("Ask for /cards?seconds=5&packages=com.acme, or start heapglass with cards=com.acme.");
    }

    public static void write(Text text, Cards.Answer answer, int top, int events) {
        CardReport report = answer.report();
        text.format(
                        "%s: %s, %.1f s%s",
                        TITLE,
                        answer.packages(),
                        report.millis() / 1000.0,
                        answer.recording() ? ", still recording" : "")
                .line(CardJson.MODEL)
                .format(
                        "Regions of %s, cards of %d bytes, buffers of %d cards; real GCs meanwhile: %d",
                        Units.bytes(report.geometry().regionBytes()),
                        report.geometry().cardBytes(),
                        report.zones().bufferCards(),
                        report.collections());
        leftOut(text, answer.reach().leftOut());
        totals(text.blank(), report.totals());
        if (!report.sites().isEmpty()) {
            sites(text.blank(), report, top);
        }
        if (events > 0) {
            log(text.blank(), answer.log(), events);
        }
        reach(text.blank(), answer.reach(), top);
    }

    public static void followHeading(Text text, Map<String, String> leftOut) {
        leftOut(text.line(TITLE).line(CardJson.MODEL), leftOut);
        text.format(FOLLOWED_ROW, "sequence", "event", "thread", "detail");
    }

    private static void leftOut(Text text, Map<String, String> loops) {
        loops.forEach((type, method) ->
                text.line("Left out " + type + ": a loop is computing in its method " + method + "."));
        if (!loops.isEmpty()) {
            text.line(
                    "Rewriting would leave such a loop in the interpreter until it ends. To record its class, start the JVM"
                            + " with cards=, or add force=true and accept the slower loop.");
        }
    }

    public static void followed(Text text, LogPage.Entry entry) {
        text.format(FOLLOWED_ROW, entry.sequence(), Json.word(entry.event()), entry.thread(), detail(entry));
    }

    public static void lost(Text text, long events) {
        text.line("(" + count(events) + " events were overwritten before they were read)");
    }

    private static void totals(Text text, Totals totals) {
        long stores = totals.stores();
        text.table(new Table()
                .right("stores")
                .right("share")
                .left("outcome")
                .row(count(totals.sameRegion()), percent(totals.sameRegion(), stores), "filtered: same region")
                .row(count(totals.nullValue()), percent(totals.nullValue(), stores), "filtered: null value")
                .row(count(totals.youngCard()), percent(totals.youngCard(), stores), "filtered: young card")
                .row(count(totals.alreadyDirty()), percent(totals.alreadyDirty(), stores), "filtered: already dirty")
                .row(count(totals.enqueued()), percent(totals.enqueued(), stores), "enqueued")
                .row(count(totals.dropped()), percent(totals.dropped(), stores), "dropped: the simulation fell behind")
                .row(count(stores), "", "total"));
    }

    private static void sites(Text text, CardReport report, int top) {
        long enqueued = report.totals().enqueued();
        Table sites = new Table().right("enqueued").right("share").left("site").left("stores to");
        report.sites().stream()
                .limit(top)
                .forEach(site -> sites.row(
                        count(site.enqueued()),
                        percent(site.enqueued(), enqueued),
                        site.source().frame(),
                        site.source().field()));
        Table fields = new Table().right("enqueued").right("share").left("field");
        report.fields().stream()
                .limit(top)
                .forEach(field ->
                        fields.row(count(field.enqueued()), percent(field.enqueued(), enqueued), field.field()));
        text.table(sites).blank().table(fields);
    }

    private static void log(Text text, LogPage log, int events) {
        if (log.lost() > 0) {
            lost(text, log.lost());
        }
        List<LogPage.Entry> entries = log.entries();
        Table table = new Table().right("sequence").left("event").left("thread").left("detail");
        for (LogPage.Entry entry : entries.subList(Math.max(0, entries.size() - events), entries.size())) {
            table.row(entry.sequence(), Json.word(entry.event()), entry.thread(), detail(entry));
        }
        if (!entries.isEmpty()) {
            text.table(table);
        }
        text.line((entries.isEmpty() ? "No events. " : "") + "Resume the log with since=" + log.last());
    }

    private static String detail(LogPage.Entry entry) {
        CardReport.Source source = entry.source();
        return switch (entry.event()) {
            case DIRTIED ->
                "card " + entry.first() + ", region " + entry.region()
                        + (source == null ? "" : ", " + source.field() + ", at " + source.frame());
            case COMPLETED, FLUSHED -> entry.first() + " cards; completed buffers: " + entry.second();
            case REFINED ->
                entry.first() + " cards" + (entry.second() == 0 ? "" : "; stopped early, leaving " + entry.second());
            case GC -> "collection " + entry.second() + " took the " + entry.first() + " cards still queued";
        };
    }

    private static void reach(Text text, StoreRewriting.Reach reach, int top) {
        text.format(
                "Classes rewritten: %s. Pauses: %d, the longest at most %.1f ms.",
                count(reach.classes()), reach.pauses(), reach.longestPauseMillis());
        if (reach.classes() == 0 && reach.leftOut().isEmpty()) {
            text.line("No loaded class of these packages stores a reference: check packages=.");
        }
        reach.unrestored()
                .forEach((type, method) -> text.line("Not restored yet: " + type
                        + ", since a loop is computing in its method " + method + ". Its hooks do nothing."));
        text.line("Classes and methods skipped: " + reach.skipped().size());
        reach.skipped().entrySet().stream()
                .limit(top)
                .forEach(skip -> text.line("  " + skip.getKey() + ": " + skip.getValue()));
        text.line(
                "Running methods missed: " + reach.runningMethods().size()
                        + (reach.runningMethods().isEmpty()
                                ? ""
                                : ". They run their old code, interpreted, until they return; cards= at start-up avoids that."));
        reach.runningMethods().stream().limit(top).forEach(method -> text.line("  " + method));
        text.line("Not seen: stores by " + String.join("; ", CardJson.UNSEEN) + ".");
    }
}
