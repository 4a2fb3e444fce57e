package dev.heapglass.values;

import static dev.heapglass.graph.Graph.ROOT;

import dev.heapglass.graph.Graph;
import dev.heapglass.graph.Notes;
import dev.heapglass.jdk.ArrayLayout;
import dev.heapglass.jdk.CheckedFields;
import dev.heapglass.jdk.ReferenceFields;
import dev.heapglass.jdk.ThreadFields;
import dev.heapglass.jdk.VmRoots;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;
import dev.heapglass.retention.Analysis;
import dev.heapglass.retention.JdkProbe;
import dev.heapglass.retention.ShortestPaths;
import dev.heapglass.values.Reading.State;
import dev.heapglass.walk.Link;
import dev.heapglass.walk.LoadedClasses;
import dev.heapglass.walk.RootKind;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds an object of a graph in the live heap, by following its path again from the last class or root on it. Every
 * object on the way must have the class that it had, and every array its size, before anything is read from it. For one
 * request, on one thread.
 */
public final class LivePath {
    private final Analysis analysis;
    private final Graph graph;
    private final ShortestPaths paths;
    private final HiddenEdges hidden;
    private final CheckedFields fields = new CheckedFields();

    /** The edges that only a walk's own means can follow. */
    public interface HiddenEdges {
        @Nullable
        Object constantsOf(Class<?> type);

        List<Object> localsOf(Thread thread);
    }

    /** The path cannot be followed to its end. The message names classes and fields, and no value. */
    static final class Lost extends Exception {
        private static final long serialVersionUID = 1;

        final State state;

        Lost(State state, String message) {
            super(message, null, false, false);
            this.state = state;
        }
    }

    public LivePath(Analysis analysis, HiddenEdges hidden) {
        this.analysis = analysis;
        this.graph = analysis.graph();
        this.paths = analysis.paths();
        this.hidden = hidden;
    }

    Object find(int object) throws Lost {
        try (Columns scratch = graph.newColumns()) {
            NativeInts below = scratch.empty();
            int start = object;
            for (; paths.holder(start) != ROOT && !isMirror(start); start = paths.holder(start)) {
                below.add(start);
            }
            Object live = start(start);
            for (int i = below.size() - 1; i >= 0; i--) {
                live = checked(below.get(i), follow(live, below.get(i)));
            }
            return live;
        }
    }

    private boolean isMirror(int object) {
        return graph.classes().classOf(graph.type(object)) == Class.class;
    }

    private Object start(int object) throws Lost {
        Object live;
        if (isMirror(object)) {
            live = graph.classes().mirroredBy(object);
        } else if (paths.label(object) == RootKind.THREAD.label()) {
            live = thread(object);
        } else {
            live = only(
                    object,
                    Objects.requireNonNull(RootKind.of(paths.label(object))).objects(LoadedClasses.NONE));
        }
        if (live == null) {
            throw new Lost(State.CHANGED, analysis.names().describe(object) + " is gone");
        }
        return checked(object, live);
    }

    private @Nullable Thread thread(int object) {
        Notes ids = graph.notes(JdkProbe.THREAD_ID);
        for (int i = 0; i < ids.size(); i++) {
            if (ids.object(i) == object) {
                for (Thread thread : VmRoots.threads()) {
                    if (ThreadFields.id(thread) == ids.value(i)) {
                        return thread;
                    }
                }
            }
        }
        return null;
    }

    /** What {@code holder} has now in the place of {@code object}. */
    private @Nullable Object follow(Object holder, int object) throws Lost {
        int label = paths.label(object);
        if (label >= 0 && holder instanceof Object[] array) {
            return label < array.length ? array[label] : null;
        } else if (label >= 0 && fields.hasReferenceAt(holder, label)) {
            return fields.referenceAt(holder, label);
        } else if (label == Link.REFERENT.label() && holder instanceof Reference<?> reference) {
            return ReferenceFields.referent(reference);
        } else if (label == Link.CONSTANTS.label() && holder instanceof Class<?> type) {
            return hidden.constantsOf(type);
        } else if (label == Link.LOCAL.label() && holder instanceof Thread thread) {
            return only(object, hidden.localsOf(thread));
        }
        throw new Lost(State.UNREADABLE, edgeInto(object) + " is a field that the JVM keeps for itself");
    }

    /** Locals and the VM's handles have no lasting order, so one is known only by its class and size. */
    private @Nullable Object only(int object, List<?> candidates) throws Lost {
        Set<Object> alike = Collections.newSetFromMap(new IdentityHashMap<>());
        candidates.stream().filter(live -> isAlike(object, live)).forEach(alike::add);
        if (alike.size() > 1) {
            throw new Lost(State.UNREADABLE, edgeInto(object) + " could be any of " + alike.size() + " objects alike");
        }
        return alike.isEmpty() ? null : alike.iterator().next();
    }

    private Object checked(int object, @Nullable Object live) throws Lost {
        if (live != null && isAlike(object, live)) {
            return live;
        }
        String now;
        if (live == null) {
            now = "nothing";
        } else if (live.getClass() == graph.classes().classOf(graph.type(object))) {
            now = "an array of another size";
        } else {
            now = "a " + live.getClass().getTypeName();
        }
        throw new Lost(
                State.CHANGED,
                edgeInto(object) + " held a " + analysis.names().describe(object) + " and now holds " + now);
    }

    private boolean isAlike(int object, Object live) {
        return live.getClass() == graph.classes().classOf(graph.type(object))
                && (!live.getClass().isArray()
                        || ArrayLayout.of(live).bytes(Array.getLength(live)) == graph.shallowBytes(object));
    }

    private String edgeInto(int object) {
        int holder = paths.holder(object);
        String edge = analysis.names().edge(holder, paths.label(object));
        return holder == ROOT ? edge : edge + " of " + analysis.names().describe(holder);
    }
}
