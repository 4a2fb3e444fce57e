package dev.heapglass.retention;

import static dev.heapglass.retention.Places.TOP;

import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.walk.RootKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The largest places, copied to the heap as the frames of a flame graph.
 *
 * @param step null for the frame of the whole heap
 * @param heldBytes here and below, children that were left out included
 * @param children largest first
 */
public record Flame(
        String name,
        @Nullable Step step,
        long count,
        long bytes,
        long heldCount,
        long heldBytes,
        long heldDirectBytes,
        List<Flame> children) {
    /** The frame of {@code root} with the largest places below it, {@code top} frames at most. */
    public static Flame of(Analysis analysis, int root, int top) {
        Places places = analysis.places();
        Largest largest = new Largest(top);
        largest.offer(root, places.heldBytes(root));
        offerBelow(places, root, largest);
        // A place holds more than any below it, so each comes after its parent.
        Map<Integer, List<Integer>> childrenByPlace = new HashMap<>();
        for (int place : largest.items()) {
            if (place != root && places.heldBytes(place) > 0) {
                childrenByPlace
                        .computeIfAbsent(places.parent(place), unused -> new ArrayList<>())
                        .add(place);
            }
        }
        return frame(analysis, root, childrenByPlace);
    }

    /** Recurses no deeper than places go, which is a few dozen steps. */
    private static void offerBelow(Places places, int parent, Largest largest) {
        for (int place = places.firstChild(parent); place != TOP; place = places.nextSibling(place)) {
            largest.offer(place, places.heldBytes(place));
            offerBelow(places, place, largest);
        }
    }

    private static Flame frame(Analysis analysis, int place, Map<Integer, List<Integer>> childrenByPlace) {
        Places places = analysis.places();
        Step step = place == TOP ? null : analysis.holders().step(place);
        List<Flame> children = new ArrayList<>();
        for (int child : childrenByPlace.getOrDefault(place, List.of())) {
            children.add(frame(analysis, child, childrenByPlace));
        }
        return new Flame(
                step == null ? "heap" : name(step),
                step,
                places.count(place),
                places.bytes(place),
                places.heldCount(place),
                places.heldBytes(place),
                places.heldDirectBytes(place),
                List.copyOf(children));
    }

    /** Such as {@code com.acme.Order.lines: java.util.ArrayList}. It is the same in every run, so profiles can be merged. */
    public static String name(Step step) {
        String target = step.root() == RootKind.THREAD && step.count() > 1
                ? Names.threadPattern(step.description())
                : JdkClasses.withoutAddress(step.description());
        String edge = step.via() == Via.FIELD || step.via() == Via.STATIC_FIELD
                ? JdkClasses.withoutAddress(step.name()) + (step.repeats() ? "*" : "")
                : step.edge();
        return edge.isEmpty() ? target : edge + ": " + target;
    }

    /** The objects at and below the children that were left out. */
    public long omittedCount() {
        return heldCount - count - children.stream().mapToLong(Flame::heldCount).sum();
    }

    public long omittedBytes() {
        return heldBytes - bytes - children.stream().mapToLong(Flame::heldBytes).sum();
    }
}
