package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.retention.Accumulation;
import dev.heapglass.retention.Analysis;
import dev.heapglass.retention.Names;
import dev.heapglass.retention.Path;
import dev.heapglass.retention.Places;
import dev.heapglass.retention.Step;
import dev.heapglass.retention.Via;
import dev.heapglass.walk.RootKind;
import java.util.List;

/** A pile of memory in plain words, and what to ask for next. */
final class SuspectWords {
    private final Analysis analysis;
    private final Accumulation pile;
    private final Path path;
    private final Step items;

    SuspectWords(Analysis analysis, Accumulation pile) {
        this.analysis = analysis;
        this.pile = pile;
        path = analysis.holders().pathTo(pile.place());
        items = analysis.holders().step(pile.itemPlace());
    }

    /** One sentence that starts with what is guilty. */
    String summary() {
        String size = Units.bytes(pile.bytes());
        return switch (pile.kind()) {
            case COLLECTION, OBJECTS -> guilty() + " holds " + size + contents() + ".";
            case THREAD_LOCAL -> guilty() + " holds " + size + direct() + contents() + ", on " + threads() + ".";
            case DIRECT_BUFFERS ->
                guilty() + " holds " + Units.bytes(pile.directBytes()) + " of direct memory" + contents() + ".";
            case CLASS_LOADERS ->
                guilty() + " keeps " + Units.count(pile.items()) + " copies of " + reloadedClass()
                        + " loaded, each by a loader of its own, with " + size + direct() + ".";
            case FINALIZER_BACKLOG ->
                "The thread \"Finalizer\" is behind: " + Units.count(pile.items()) + " objects, chiefly "
                        + items.description() + ", hold " + size + direct() + " until their finalize() has run.";
        };
    }

    /** What usually mends it. */
    String advice() {
        return switch (pile.kind()) {
            case COLLECTION ->
                "If it is meant to stay small, find who adds to it and never removes, or give it a bound.";
            case OBJECTS -> "Check that these are still needed, and that they have a bound.";
            case THREAD_LOCAL -> "A pooled thread keeps its values for good: call remove() when a task ends.";
            case DIRECT_BUFFERS -> "Direct memory is freed only when its buffer and all slices of it are collected.";
            case CLASS_LOADERS ->
                "A loader stays, with all its classes, until nothing on this path is left: stop or clear it on undeploy.";
            case FINALIZER_BACKLOG ->
                "One thread runs every finalize(): see in a thread dump what it waits for, and close these objects yourself.";
        };
    }

    /** The request that tells more, given the id of the largest object at the pile. */
    String next(long id) {
        return switch (pile.kind()) {
            case THREAD_LOCAL -> "/threadlocals";
            case DIRECT_BUFFERS -> "/buffers";
            case CLASS_LOADERS -> "/loaders";
            case FINALIZER_BACKLOG -> "/references";
            case COLLECTION, OBJECTS -> "/objects/" + id;
        };
    }

    private String guilty() {
        int holder = analysis.holders().holderPlace(pile.place());
        Via via = analysis.places().via(holder);
        if (pile.kind() == Accumulation.Kind.THREAD_LOCAL || via == Via.THREAD_LOCAL) {
            return pile.holder().endsWith(Names.STALE) ? "A thread-local whose key is gone" : "The " + pile.holder();
        }
        if (analysis.holders().rootKind(holder) == RootKind.THREAD) {
            return path.steps().get(0).count() == 1 ? "The " + threads() : "A group of " + threads();
        }
        return switch (via) {
            case STATIC_FIELD -> "The static field " + pile.holder();
            case FIELD -> "The field " + pile.holder();
            case LOCAL -> "A local variable of " + threads();

            default -> "The " + pile.holder().replaceFirst("^the ", "");
        };
    }

    /** The last threads on the path. */
    private String threads() {
        List<Step> steps = path.steps();
        Step thread = steps.get(0);
        long count = thread.count();
        for (int i = 1; i < steps.size(); i++) {
            if (steps.get(i).via() == Via.LOCAL) {
                thread = steps.get(i - 1);
                count = Math.min(thread.count(), steps.get(i).count());
            } else if (steps.get(i).via() == Via.THREAD_LOCAL && i >= 2) {
                thread = steps.get(i - 2);
                count = Math.min(thread.count(), steps.get(i).count());
            }
        }
        return count == 1
                ? thread.description()
                : Units.count(count) + " threads such as "
                        + thread.description().replaceFirst("^thread ", "");
    }

    private String direct() {
        return pile.directBytes() == 0 ? "" : " and " + Units.bytes(pile.directBytes()) + " of direct memory";
    }

    private String contents() {
        Step container = path.last();
        if (pile.itemPlace() == pile.place()) {
            return " in " + counted(container.count(), container.description());
        } else if (items.repeats()) {
            return " in a chain or tree of " + counted(items.count() + container.count(), items.description());
        }
        return " in " + counted(container.count(), container.description()) + " with " + Units.count(pile.items())
                + " entries, chiefly " + items.description();
    }

    private static String counted(long count, String description) {
        return count == 1 ? "one " + description : Units.count(count) + " x " + description;
    }

    /** The pile is at the classes, or at their loaders. */
    private String reloadedClass() {
        Places places = analysis.places();
        int heaviest = pile.place();
        if (!analysis.graph().classes().isMirror(places.firstObject(heaviest))) {
            for (int child = places.firstChild(pile.place()); child != Places.TOP; child = places.nextSibling(child)) {
                if (places.via(child) == Via.DEFINED_CLASS
                        && (heaviest == pile.place() || places.heldBytes(child) > places.heldBytes(heaviest))) {
                    heaviest = child;
                }
            }
        }
        return analysis.names().describe(places.firstObject(heaviest));
    }
}
