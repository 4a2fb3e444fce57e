package dev.heapglass.retention;

import dev.heapglass.graph.Classes;
import dev.heapglass.graph.Graph;
import dev.heapglass.graph.Notes;
import dev.heapglass.graph.Probe;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;

/**
 * Who holds a set of objects: the paths with the most bytes, those of the strongest kind first.
 *
 * @param objects the size of the set
 * @param pathCount how many paths there are, shown or not
 */
public record MergedPaths(List<Row> rows, long objects, long bytes, long pathCount) {
    /** The objects of the set that are at one place. */
    public record Row(int place, Path path, long objects, long bytes) {}

    /** Takes the members of a set. */
    public interface Members {
        void add(int object, long bytes);
    }

    /** The paths to the instances of the classes whose names match, weighted by shallow size. */
    public static MergedPaths ofClass(Analysis analysis, Predicate<String> className, int top) {
        Graph graph = analysis.graph();
        Classes classes = graph.classes();
        boolean[] matches = classes.matching(className);
        for (int type = 0; type < matches.length; type++) {
            if (matches[type]
                    && !Folding.mergedName(classes.get(type))
                            .equals(classes.get(type).name())) {
                // Hidden classes of different names share places, so the totals there will not do.
                return of(
                        analysis,
                        top,
                        members -> graph.forEachInstance(
                                matches, object -> members.add(object, graph.shallowBytes(object))));
            }
        }
        Places places = analysis.places();
        return collect(
                analysis,
                top,
                place -> matches[graph.type(places.firstObject(place))] ? places.count(place) : 0,
                places::bytes);
    }

    /** The paths of the objects that {@code probes} noted, weighted by the notes, which are byte counts. */
    public static MergedPaths ofNotes(Analysis analysis, List<? extends Probe> probes, int top) {
        return of(analysis, top, members -> {
            for (Probe probe : probes) {
                Notes notes = analysis.graph().notes(probe);
                for (int i = 0; i < notes.size(); i++) {
                    members.add(notes.object(i), notes.value(i));
                }
            }
        });
    }

    /** The paths to the objects that {@code source} names, weighted by the bytes that it gives. */
    public static MergedPaths of(Analysis analysis, int top, Consumer<Members> source) {
        Places places = analysis.places();
        try (Columns scratch = analysis.graph().newColumns()) {
            NativeInts counts = scratch.zeros(places.size());
            NativeInts lowBytes = scratch.zeros(places.size());
            NativeInts highBytes = scratch.zeros(places.size());
            IntToLongFunction bytesAt =
                    place -> (long) highBytes.get(place) << 32 | Integer.toUnsignedLong(lowBytes.get(place));
            source.accept((object, bytes) -> {
                int place = places.of(object);
                long sum = bytesAt.applyAsLong(place) + bytes;
                counts.set(place, counts.get(place) + 1);
                lowBytes.set(place, (int) sum);
                highBytes.set(place, (int) (sum >>> 32));
            });
            return collect(analysis, top, counts::get, bytesAt);
        }
    }

    private static MergedPaths collect(
            Analysis analysis, int top, IntToLongFunction countAt, IntToLongFunction bytesAt) {
        Largest largest = new Largest(top);
        long objects = 0;
        for (int place = 1; place < analysis.places().size(); place++) {
            long count = countAt.applyAsLong(place);
            if (count > 0) {
                objects += count;
                largest.offer(place, bytesAt.applyAsLong(place));
            }
        }
        List<Row> rows = largest.items().stream()
                .map(place -> new Row(
                        place,
                        analysis.holders().pathTo(place),
                        countAt.applyAsLong(place),
                        bytesAt.applyAsLong(place)))
                .sorted(Comparator.comparing(row -> row.path().hold()))
                .toList();
        return new MergedPaths(rows, objects, largest.totalWeight(), largest.count());
    }
}
