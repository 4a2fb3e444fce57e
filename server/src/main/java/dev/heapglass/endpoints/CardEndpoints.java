package dev.heapglass.endpoints;

import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Events;
import dev.heapglass.api.Param;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.base.Refusal;
import dev.heapglass.cards.CardLog;
import dev.heapglass.cards.LogPage;
import dev.heapglass.cards.Totals;
import dev.heapglass.inspect.Cards;
import dev.heapglass.inspect.Inspector;
import dev.heapglass.report.CardJson;
import dev.heapglass.report.CardText;
import dev.heapglass.report.Json;
import dev.heapglass.stores.Packages;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The simulated card queue. */
public final class CardEndpoints implements Endpoints {
    private static final int MAX_SECONDS = 3600;
    private static final int DEFAULT_TOP = 20;
    private static final int JSON_EVENTS = 200;
    private static final int TEXT_EVENTS = 20;
    private static final int FOLLOW_POLL_MILLIS = 100;

    private static final Param<Integer> SECONDS =
            Param.integer("seconds", "record for this long first", 1, MAX_SECONDS);
    private static final Param<Packages> PACKAGES = new Param<>(
            "packages",
            "whose stores to record; by default, all application classes",
            "package names such as com.acme;java.util",
            text -> new Packages(
                    Arrays.stream(text.split("[;,]", -1)).map(String::strip).toList()));
    private static final Param<Long> SINCE =
            Param.number("since", "the log after this sequence number", 0, Long.MAX_VALUE);
    private static final Param<Integer> LOG = Param.integer("log", "at most so many events", 0, CardLog.CAPACITY);
    private static final Param<Boolean> FOLLOW = Param.flag("follow", "record, and stream the log until you leave");
    private static final Param<Boolean> FORCE =
            Param.flag("force", "also record classes with a running loop, which stays slow until it ends");

    private final Cards cards;

    public CardEndpoints(Inspector inspector) {
        cards = new Cards(inspector);
        List<String> packages = inspector.settings().cardPackages();
        if (!packages.isEmpty()) {
            try {
                // This window stays open until the agent stops.
                cards.open(Optional.of(new Packages(packages)), false);
            } catch (Refusal refusal) {
                System.err.println("heapglass: cards= is ignored: " + refusal.getMessage());
            }
        }
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(Endpoint.get("/cards", "Which stores dirty G1's cards (simulated).", this::cards)
                .params(SECONDS, PACKAGES, Param.TOP, SINCE, LOG, FOLLOW, FORCE)
                .example("/cards?seconds=5"));
    }

    /** The sum of all recordings, which never falls. Cheap, and starts nothing. */
    public Totals totals() {
        return cards.totals();
    }

    public boolean isRecording() {
        return cards.isRecording();
    }

    @Override
    public void close() {
        cards.close();
    }

    private Reply cards(Request request) throws InterruptedException {
        Optional<Packages> packages = request.get(PACKAGES);
        Optional<Integer> seconds = request.get(SECONDS);
        Optional<Long> since = request.get(SINCE);
        boolean force = request.get(FORCE, false);
        if (request.get(FOLLOW, false)) {
            int limit = request.get(LOG, CardLog.CAPACITY);
            return Reply.stream(events -> follow(
                    events,
                    cards.open(packages, force),
                    seconds.orElse(MAX_SECONDS),
                    new Cards.LogQuery(since, limit)));
        }
        Cards.LogQuery query =
                new Cards.LogQuery(since, request.get(LOG, since.isPresent() ? CardLog.CAPACITY : JSON_EVENTS));
        Optional<Cards.Answer> answer = seconds.isPresent()
                ? Optional.of(record(cards.open(packages, force), seconds.get(), query))
                : cards.latest(query);
        if (packages.isPresent() && !packages.equals(answer.map(Cards.Answer::packages))) {
            throw new Refusal(
                    Refusal.Kind.INVALID,
                    "there is no recording of " + packages.get() + "; add seconds=5 or follow to make one");
        }
        int top = request.get(Param.TOP, DEFAULT_TOP);
        int textEvents = since.isPresent() ? query.limit() : request.get(LOG, TEXT_EVENTS);
        return answer.map(it -> Reply.of(() -> CardJson.of(it, top), text -> CardText.write(text, it, top, textEvents)))
                .orElse(Reply.of(CardJson::nothingRecorded, CardText::nothingRecorded));
    }

    private static Cards.Answer record(Cards.Window window, int seconds, Cards.LogQuery query)
            throws InterruptedException {
        try (window) {
            TimeUnit.SECONDS.sleep(seconds);
        }
        return window.answer(query);
    }

    private static void follow(Events events, Cards.Window window, int seconds, Cards.LogQuery query)
            throws IOException, InterruptedException {
        long since = query.since().orElse(window.openedAfter());
        try (window) {
            long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
            Map<String, String> leftOut = window.leftOut();
            events.send(
                    Json.object(
                            "event",
                            "following",
                            "simulated",
                            true,
                            "since",
                            since,
                            "leftOut",
                            CardJson.loops(leftOut)),
                    text -> CardText.followHeading(text, leftOut));
            while (System.nanoTime() - end < 0) {
                since = send(events, window.log(since, query.limit()), query.limit());
                Thread.sleep(FOLLOW_POLL_MILLIS);
            }
        }
        send(events, window.log(since, query.limit()), query.limit());
    }

    /** Returns the sequence number to go on after. */
    private static long send(Events events, LogPage page, int limit) throws IOException {
        if (page.lost() > 0 && limit > 0) {
            events.send(Json.object("event", "lost", "events", page.lost()), text -> CardText.lost(text, page.lost()));
        }
        for (LogPage.Entry entry : page.entries()) {
            events.send(CardJson.of(entry), text -> CardText.followed(text, entry));
        }
        events.flush();
        return page.last();
    }
}
