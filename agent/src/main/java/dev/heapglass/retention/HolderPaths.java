package dev.heapglass.retention;

import static dev.heapglass.retention.Places.TOP;

import dev.heapglass.graph.Graph;
import dev.heapglass.jdk.DeclaredField;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.walk.RootKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says in a reader's terms what holds an object, or the objects at a place. Thread-safe. */
public final class HolderPaths {
    static final String FINALIZER_BACKLOG = "the backlog of thread \"Finalizer\"";

    private final Graph graph;
    private final ShortestPaths paths;
    private final Places places;
    private final Names names;

    HolderPaths(Graph graph, ShortestPaths paths, Places places, Names names) {
        this.graph = graph;
        this.paths = paths;
        this.places = places;
        this.names = names;
    }

    /** The path that all objects at {@code place} share. As far as they all hang on one object, it shows that object's own. */
    public Path pathTo(int place) {
        List<Step> steps = new ArrayList<>();
        int at = place;
        for (; at != TOP && places.count(at) > 1; at = places.parent(at)) {
            steps.add(0, step(at));
        }
        if (at != TOP) {
            steps.addAll(0, pathOf(places.firstObject(at)).steps());
        }
        return new Path(List.copyOf(steps), graph.hold(places.largestObject(place)));
    }

    /** The step into {@code place}, for all objects there. */
    public Step step(int place) {
        return step(place, places.largestObject(place), places.count(place), places.repeats(place));
    }

    /** The path of one object, through the very objects that hold it. */
    public Path pathOf(int object) {
        List<Step> steps = new ArrayList<>();
        int at = object;
        for (int place = places.of(object); place != TOP; place = places.parent(place)) {
            int shown = at;
            int visits = 0;
            // On to the first object at this place, which is held from the parent place.
            int parent = places.parent(place);
            for (; at != Graph.ROOT && places.of(at) != parent; at = paths.holder(at)) {
                visits += places.of(at) == place ? 1 : 0;
            }
            steps.add(0, step(place, shown, 1, visits > 1 && places.repeats(place)));
        }
        return new Path(List.copyOf(steps), graph.hold(object));
    }

    private Step step(int place, int object, long count, boolean repeats) {
        return new Step(
                places.via(place),
                rootKind(place),
                edgeName(place),
                object,
                graph.classOf(object).name(),
                names.describe(object),
                count,
                repeats);
    }

    private String edgeName(int place) {
        int first = places.firstObject(place);
        return switch (places.via(place)) {
            case FIELD, STATIC_FIELD -> names.fieldName(paths.holder(first), paths.label(first));
            case THREAD_LOCAL -> names.threadLocalName(paths.holder(first));
            default -> "";
        };
    }

    /**
     * The thing to fix for the objects at {@code place}: the nearest static field, field of a class outside the JDK,
     * thread-local, or else root. Such as {@code com.acme.Shop.ORDERS}, {@code thread-local com.acme.Web.CONTEXT} or
     * {@code thread "pool-1-thread-#"}. It stays the same from one graph to the next.
     */
    public String holderName(int place) {
        return Objects.requireNonNull(ownName(holderPlace(place)));
    }

    /** The place that {@link #holderName} names: {@code place} or one above it. */
    public int holderPlace(int place) {
        int at = place;
        while (ownName(at) == null) {
            at = places.parent(at);
        }
        return at;
    }

    /** Null unless the step into {@code place} is a holder itself. Every root is one. */
    public @Nullable String ownName(int place) {
        int first = places.firstObject(place);
        return switch (places.via(place)) {
            case STATIC_FIELD -> JdkClasses.withoutAddress(edgeName(place));
            case FIELD -> {
                // A class of the JDK inherits no field from outside it, which saves most look-ups.
                int holder = paths.holder(first);
                if (graph.classOf(holder).isJdk()) {
                    yield null;
                }
                DeclaredField field = names.field(holder, paths.label(first));
                yield field != null && field.inJdk() ? null : JdkClasses.withoutAddress(edgeName(place));
            }
            case THREAD_LOCAL -> "thread-local " + edgeName(place);
            case LOCAL -> "locals of " + threadPattern(paths.holder(first));
            case REFERENT -> awaitsFinalizer(place) ? FINALIZER_BACKLOG : null;
            case ROOT -> rootName(first, Objects.requireNonNull(rootKind(place)));
            default -> null;
        };
    }

    /** Null unless the objects at {@code place} are roots. */
    public @Nullable RootKind rootKind(int place) {
        return RootKind.of(paths.label(places.firstObject(place)));
    }

    private String rootName(int root, RootKind kind) {
        return kind == RootKind.THREAD
                ? threadPattern(root)
                : kind.owner() + JdkClasses.withoutAddress(names.describe(root));
    }

    /** Whether the objects at {@code place} live on only because their {@code finalize()} has not run. */
    boolean awaitsFinalizer(int place) {
        return places.via(place) == Via.REFERENT
                && graph.classOf(paths.holder(places.firstObject(place))).name().equals(JdkClasses.FINALIZER);
    }

    private String threadPattern(int thread) {
        return graph.threadName(thread) == null ? "virtual threads" : Names.threadPattern(names.describe(thread));
    }
}
