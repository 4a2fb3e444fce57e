package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.refs.FinalizerStatus;
import dev.heapglass.refs.Kind;
import dev.heapglass.refs.Marking.Traced;
import dev.heapglass.refs.Outcome;
import dev.heapglass.refs.ReferenceReport;
import dev.heapglass.refs.ReferenceReport.Row;
import dev.heapglass.refs.ReferenceReport.Trace;
import dev.heapglass.refs.ReferenceReport.Verdict;
import dev.heapglass.refs.SoftPolicy;
import dev.heapglass.refs.State;
import dev.heapglass.refs.WeakRetention;
import dev.heapglass.refs.WhatIf;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A {@link ReferenceReport} as JSON and as text. */
public final class ReferenceView {
    private static final List<Kind> KINDS = List.of(Kind.SOFT, Kind.WEAK, Kind.FINAL, Kind.PHANTOM);
    private static final int TOP_REFERENTS = 10;
    private static final int TEXT_ROWS = 30;

    private final ReferenceReport report;
    private final Optional<Integer> top;

    private record States(Kind kind, long active, long pending, long enqueued, long inactive) {}

    private record HeldOnly(WeakRetention by, boolean survives, long objects, long bytes) {}

    private record Referents(String name, long references, long kept, long cleared, long finalized) {
        static Referents of(String name, Row row) {
            Outcome outcome = row.verdict().outcome();
            return new Referents(
                    name,
                    row.count(),
                    outcome == Outcome.KEPT ? row.count() : 0,
                    outcome == Outcome.CLEARED ? row.count() : 0,
                    outcome == Outcome.FINALIZED ? row.count() : 0);
        }

        Referents plus(Referents other) {
            return new Referents(
                    name,
                    references + other.references,
                    kept + other.kept,
                    cleared + other.cleared,
                    finalized + other.finalized);
        }
    }

    /** {@code top} cuts the rows and the referent classes. Without it, JSON has every row. */
    public ReferenceView(ReferenceReport report, Optional<Integer> top) {
        this.report = report;
        this.top = top;
    }

    public Object json() {
        SoftPolicy policy = report.softPolicy();
        Map<String, @Nullable Object> softPolicy = Json.members(policy);
        softPolicy.put("maxIdleMillis", policy.name() == SoftPolicy.Name.ALWAYS_CLEAR ? null : policy.maxIdleMillis());
        return Json.object(
                "gc",
                        Json.object(
                                "span", report.span(),
                                "discovery", report.discovery(),
                                "rules", report.rules(),
                                "softPolicy", softPolicy),
                "assumptions", report.assumptions(),
                "kinds", states(),
                "heldOnly", heldOnly(),
                "finalizer", report.finalizer(),
                "referents", referents(),
                "rows",
                        report.rows().stream()
                                .limit(top.orElse(Integer.MAX_VALUE))
                                .map(ReferenceView::json),
                "traces", report.traces().stream().map(ReferenceView::json));
    }

    public void writeTo(Text text) {
        text.format(
                "A %s GC, with %s-based discovery and %s rules.",
                Json.word(report.span()),
                Json.word(report.discovery()),
                report.rules() == WhatIf.Rules.JDK7 ? "JDK 7's" : "this JVM's");
        text.line(describe(report.softPolicy()));
        report.assumptions().forEach(assumption -> text.line("Assumed: " + assumption));
        text.blank().table(statesTable()).blank().table(heldTable()).blank();
        writeFinalizer(text);
        if (report.rows().isEmpty()) {
            text.blank().line("No reachable reference, and no referent, is of such a class.");
            return;
        }
        text.blank().table(referentsTable()).blank();
        writeRows(text);
        report.traces().forEach(trace -> writeTrace(trace, text.blank()));
    }

    private List<States> states() {
        return KINDS.stream()
                .map(kind -> {
                    Map<State, Long> counts = report.counts().getOrDefault(kind, Map.of());
                    return new States(
                            kind,
                            counts.getOrDefault(State.ACTIVE, 0L),
                            counts.getOrDefault(State.PENDING, 0L),
                            counts.getOrDefault(State.ENQUEUED, 0L),
                            counts.getOrDefault(State.INACTIVE, 0L));
                })
                .toList();
    }

    private List<HeldOnly> heldOnly() {
        WeakRetention impossible =
                report.rules() == WhatIf.Rules.JDK7 ? WeakRetention.PHANTOM_CLEARED : WeakRetention.PHANTOM_KEPT;
        return Arrays.stream(WeakRetention.values())
                .filter(held -> held != impossible)
                .map(held -> {
                    Traced traced = report.held().getOrDefault(held, Traced.NOTHING);
                    return new HeldOnly(held, held.survives(), traced.objects(), traced.bytes());
                })
                .toList();
    }

    private List<Referents> referents() {
        Map<String, Referents> byName = new TreeMap<>();
        for (Row row : report.rows()) {
            String name = row.verdict().referentClass();
            if (name != null) {
                byName.merge(name, Referents.of(name, row), Referents::plus);
            }
        }
        return byName.values().stream()
                .sorted(Comparator.comparingLong(Referents::references).reversed())
                .limit(top.orElse(TOP_REFERENTS))
                .toList();
    }

    private static Object json(Row row) {
        Map<String, @Nullable Object> members = Json.members(row.verdict());
        members.put("count", row.count());
        return members;
    }

    private static Object json(Trace trace) {
        Map<String, @Nullable Object> members = Json.members(trace.verdict());
        members.put("referenceHash", Integer.toHexString(trace.referenceHash()));
        members.put(
                "referentHash",
                trace.verdict().referentClass() == null ? null : Integer.toHexString(trace.referentHash()));
        members.put("passed", trace.passed());
        members.put("idleMillis", trace.idleMillis());
        return members;
    }

    private static String describe(SoftPolicy policy) {
        String effect = policy.name() == SoftPolicy.Name.ALWAYS_CLEAR
                ? "keeps nothing"
                : "keeps what has been idle for at most " + Units.count(policy.maxIdleMillis()) + " ms ("
                        + Units.count(policy.freeMb()) + " MB free x " + Units.count(policy.msPerMb()) + " ms)";
        return "Soft policy " + Json.word(policy.name()) + " " + effect + ".";
    }

    private Table statesTable() {
        Table table = new Table().left("kind");
        Arrays.stream(State.values()).forEach(state -> table.right(Json.word(state)));
        states().forEach(row -> table.row(row.kind(), row.active(), row.pending(), row.enqueued(), row.inactive()));
        return table;
    }

    private Table heldTable() {
        Table table =
                new Table().left("held only by").right("objects").right("bytes").left("the GC");
        heldOnly()
                .forEach(row -> table.row(
                        holder(row.by()), row.objects(), Units.bytes(row.bytes()), row.survives() ? "keeps" : "frees"));
        return table;
    }

    private static String holder(WeakRetention held) {
        return switch (held) {
            case SOFT_KEPT -> "soft references that the policy spares";
            case FINALIZER_QUEUED -> "objects in the finalizer queue";
            case FINALIZER_NEXT -> "objects about to join that queue";
            case SOFT_CLEARED -> "other soft references";
            case WEAK_CLEARED -> "weak references";
            case PHANTOM_KEPT, PHANTOM_CLEARED -> "phantom references";
        };
    }

    private void writeFinalizer(Text text) {
        FinalizerStatus finalizer = report.finalizer();
        String thread = finalizer
                .threadState()
                .map(state ->
                        "its thread is " + state + (finalizer.frames().isEmpty() ? "." : " in a finalize method:"))
                .orElse("this JVM has no finalizer thread.");
        text.line("The finalizer queue holds " + Units.count(finalizer.queueLength()) + "; " + thread);
        finalizer.frames().forEach(frame -> text.line("    at " + frame));
    }

    private Table referentsTable() {
        Table table = new Table()
                .right("references")
                .right("kept")
                .right("cleared")
                .right("finalized")
                .left("referent class");
        referents().forEach(row -> table.row(row.references(), row.kept(), row.cleared(), row.finalized(), row.name()));
        return table;
    }

    private void writeRows(Text text) {
        Table table = new Table()
                .right("count")
                .left("kind")
                .left("state")
                .left("outcome")
                .left("rule")
                .left("reference -> referent");
        int shown = Math.min(report.rows().size(), top.orElse(TEXT_ROWS));
        for (Row row : report.rows().subList(0, shown)) {
            Verdict is = row.verdict();
            String ends = is.referenceClass() + (is.referentClass() == null ? "" : " -> " + is.referentClass());
            table.row(row.count(), is.kind(), is.state(), is.outcome(), is.rule(), ends);
        }
        text.table(table);
        if (shown < report.rows().size()) {
            text.format(
                    "%d more rows; top=%d shows all.",
                    report.rows().size() - shown, report.rows().size());
        }
    }

    private static void writeTrace(Trace trace, Text text) {
        Verdict is = trace.verdict();
        String referent = is.referentClass() == null
                ? "null"
                : is.referentClass() + "@" + Integer.toHexString(trace.referentHash());
        text.format("%s@%x -> %s", is.referenceClass(), trace.referenceHash(), referent);
        if (!trace.passed().isEmpty()) {
            text.line("    passes " + trace.passed().stream().map(Json::word).collect(Collectors.joining(", ")));
        }
        trace.idleMillis().ifPresent(idle -> text.line("    idle for " + Units.count(idle) + " ms"));
        text.format("    %s by %s: %s", Json.word(is.outcome()), Json.word(is.rule()), reason(is));
    }

    private static String reason(Verdict is) {
        return switch (is.rule()) {
            case DISCOVERY_OFF -> "the GC meets it while it keeps dead objects alive, and takes it for a strong one";
            case NOT_ACTIVE ->
                is.referentClass() == null ? "it has no referent" : "its referent waits for the finalizer thread";
            case OUTSIDE_SPAN -> "it lies outside the collected span, where every reference is strong";
            case REFERENT_ALIVE -> "something else keeps its referent alive";
            case SOFT_POLICY -> "it was used recently enough";
            case ALREADY_DISCOVERED -> "it is on a discovered list";
            case NO_LIST -> "the GC has no list for its kind";
            case DISCOVERED ->
                is.outcome() == Outcome.KEPT
                        ? "its referent is dead, but stays for a finalizer or by JDK 7's rule for phantoms"
                        : "nothing stronger keeps its referent alive";
        };
    }
}
