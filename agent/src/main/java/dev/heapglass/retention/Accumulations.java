package dev.heapglass.retention;

import static dev.heapglass.retention.Places.TOP;

import dev.heapglass.graph.Graph;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.refs.Reachability;
import dev.heapglass.retention.Accumulation.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds where memory piles up. From the roots it follows the heavy places for as long as the weight stays in few objects,
 * and stops where it spreads over many. It recurses no deeper than places go, which is a few dozen steps.
 */
final class Accumulations {
    /** A step spreads if it reaches this many times as many objects as the step before. */
    private static final int SPREAD = 4;
    /** So many objects are a pile even if they are of many classes. */
    private static final int MANY = 500;

    private final Analysis analysis;
    private final Graph graph;
    private final Places places;
    private final HolderPaths holders;
    private final long minBytes;
    private final Map<Integer, Long> softBytes = new HashMap<>();
    private final Map<String, Accumulation> byHolder = new HashMap<>();

    private Accumulations(Analysis analysis, long minBytes) {
        this.analysis = analysis;
        this.graph = analysis.graph();
        this.places = analysis.places();
        this.holders = analysis.holders();
        this.minBytes = minBytes;
    }

    /** Those of at least {@code minBytes}, one for each holder, the largest first. */
    static List<Accumulation> find(Analysis analysis, long minBytes) {
        Accumulations search = new Accumulations(analysis, minBytes);
        search.addFinalizerBacklog();
        search.heavyChildren(TOP).forEach(search::explore);
        return search.byHolder.values().stream()
                .filter(found -> found.allBytes() >= minBytes)
                .sorted(Comparator.comparingLong(found -> -found.allBytes()))
                .toList();
    }

    private void addFinalizerBacklog() {
        for (int place = 1; place < places.size(); place++) {
            if (holders.awaitsFinalizer(place)) {
                add(Kind.FINALIZER_BACKLOG, place, place, places.count(place), List.of());
            }
        }
    }

    /** Returns whether anything was found at or below {@code place}. */
    private boolean explore(int place) {

        if (isReloaded(place)) {
            return add(Kind.CLASS_LOADERS, place, place, places.count(place), List.of());
        }
        boolean found = false;
        List<Integer> apart = new ArrayList<>();
        int spread = TOP;
        long rest = weight(place);
        for (int child : heavyChildren(place)) {
            if (places.via(child) == Via.INTERNAL) {
                continue;
            }
            if (className(child).equals(JdkClasses.FINALIZER)) {
                apart.add(child);
                rest -= weight(child);
            } else if (spreads(place, child)) {
                spread = spread == TOP ? child : spread;
            } else {
                found |= explore(child);
                apart.add(child);
                rest -= weight(child);
            }
        }
        long elements = elements(place);
        if (spread != TOP || (rest >= minBytes && elements >= MANY * places.count(place))) {
            int items = spread != TOP ? spread : heaviestChild(place, apart);
            return add(Kind.COLLECTION, place, items, Math.max(elements, places.count(items)), apart);
        }
        if (rest >= minBytes && 2 * ownWeight(place) >= rest) {
            return add(Kind.OBJECTS, place, place, places.count(place), apart);
        }
        boolean perThread = places.via(place) == Via.THREAD_LOCAL || places.count(place) >= MANY;
        return found || (perThread && add(Kind.OBJECTS, place, place, places.count(place), List.of()));
    }

    private boolean spreads(int place, int child) {
        long factor = places.count(child) / places.count(place);
        if (places.repeats(child) || factor < SPREAD) {
            return factor >= SPREAD;
        }
        long inFew = Math.max(
                analysis.dominators().retainedBytes(places.largestObject(child)),
                weightInFewer(child, places.count(child) / SPREAD));
        // A few shards with a great many entries each: the entries are what piles up.
        long deeperFactor = places.count(bulk(child)) / places.count(child);
        return 2 * inFew <= weight(child) && deeperFactor / factor <= factor;
    }

    /** How much of the weight below {@code place} hangs on places with at most {@code few} objects. */
    private long weightInFewer(int place, long few) {
        return heavyChildren(place).stream()
                .mapToLong(child -> places.count(child) <= few ? weight(child) : weightInFewer(child, few))
                .sum();
    }

    /** Whether the objects here are classes of one name, or loaders that define such classes. */
    private boolean isReloaded(int place) {
        if (places.count(place) < 2) {
            return false;
        }
        for (int child = places.firstChild(place); child != TOP; child = places.nextSibling(child)) {
            if (places.via(child) == Via.DEFINED_CLASS && isReloaded(child)) {
                return true;
            }
        }
        int first = places.firstObject(place);
        return graph.classes().isMirror(first)
                && !analysis.names().mirrorName(first).contains("/");
    }

    private boolean add(Kind shape, int place, int itemPlace, long items, List<Integer> apart) {
        long bytes = places.heldBytes(place) - softBytes(place);
        long direct = places.heldDirectBytes(place);
        for (int child : apart) {
            bytes -= places.heldBytes(child) - softBytes(child);
            direct -= places.heldDirectBytes(child);
        }
        int threadLocal = shape == Kind.FINALIZER_BACKLOG ? TOP : threadLocalAbove(place);
        Kind kind = shape;
        if (shape == Kind.COLLECTION || shape == Kind.OBJECTS) {
            kind = threadLocal != TOP ? Kind.THREAD_LOCAL : direct > bytes ? Kind.DIRECT_BUFFERS : shape;
        }
        String holder = holders.holderName(threadLocal != TOP ? threadLocal : place);
        Accumulation found = new Accumulation(kind, holder, bytes, direct, place, itemPlace, items, bulk(itemPlace));
        byHolder.merge(holder, found, Accumulation::merge);
        return true;
    }

    /** The nearest thread-local on the way to {@code place}, unless a class, and so a new owner, comes between. */
    private int threadLocalAbove(int place) {
        int at = place;
        while (at != TOP && places.via(at) != Via.THREAD_LOCAL) {
            at = places.via(at) == Via.STATIC_FIELD ? TOP : places.parent(at);
        }
        return at;
    }

    private int bulk(int place) {
        int at = place;
        for (int child = heaviestChild(at, List.of()); child != at && 2 * weight(child) >= weight(place); ) {
            at = child;
            child = heaviestChild(at, List.of());
        }
        return at;
    }

    /** Leaves out {@code apart} and a collection's internals. Returns {@code place} itself if there is no other. */
    private int heaviestChild(int place, List<Integer> apart) {
        int heaviest = place;
        for (int child = places.firstChild(place); child != TOP; child = places.nextSibling(child)) {
            if (places.via(child) != Via.INTERNAL
                    && !apart.contains(child)
                    && (heaviest == place || weight(child) > weight(heaviest))) {
                heaviest = child;
            }
        }
        return heaviest;
    }

    /** Heaviest first. */
    private List<Integer> heavyChildren(int place) {
        List<Integer> heavy = new ArrayList<>();
        for (int child = places.firstChild(place); child != TOP; child = places.nextSibling(child)) {
            if (weight(child) >= minBytes) {
                heavy.add(child);
            }
        }
        heavy.sort(Comparator.comparingLong(child -> -weight(child)));
        return heavy;
    }

    /** The entries of the collections at {@code place}: their elements, keys, values or nodes, whichever are most. */
    private long elements(int place) {
        Map<Via, Long> counts = new HashMap<>();
        for (int child = places.firstChild(place); child != TOP; child = places.nextSibling(child)) {
            switch (places.via(child)) {
                case ELEMENT, KEY, VALUE, THREAD_LOCAL ->
                    counts.merge(places.via(child), places.count(child), Long::sum);
                case INTERNAL -> counts.merge(Via.INTERNAL, places.count(child), Math::max);
                default -> {}
            }
        }
        return counts.values().stream().mapToLong(Long::longValue).max().orElse(0);
    }

    /** The weight of the objects at {@code place} themselves, with their internals and their direct memory. */
    private long ownWeight(int place) {
        long own = places.heldBytes(place) + places.heldDirectBytes(place);
        for (int child = places.firstChild(place); child != TOP; child = places.nextSibling(child)) {
            own -= places.via(child) == Via.INTERNAL ? 0 : places.heldBytes(child) + places.heldDirectBytes(child);
        }
        return own;
    }

    private long weight(int place) {
        return places.heldBytes(place) - softBytes(place) + places.heldDirectBytes(place);
    }

    /** What the GC may take back at will is no leak. Light places are not searched. */
    private long softBytes(int place) {
        if (places.via(place) == Via.REFERENT && graph.hold(places.firstObject(place)) == Reachability.SOFT) {
            return places.heldBytes(place);
        } else if (places.heldBytes(place) < minBytes / 16) {
            return 0;
        }
        Long known = softBytes.get(place);
        if (known == null) {
            known = 0L;
            for (int child = places.firstChild(place); child != TOP; child = places.nextSibling(child)) {
                known += softBytes(child);
            }
            softBytes.put(place, known);
        }
        return known;
    }

    private String className(int place) {
        return graph.classOf(places.firstObject(place)).name();
    }
}
