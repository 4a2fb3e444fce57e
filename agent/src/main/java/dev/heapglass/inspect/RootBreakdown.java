package dev.heapglass.inspect;

import static dev.heapglass.graph.Graph.ROOT;

import dev.heapglass.graph.Columns;
import dev.heapglass.graph.Edges;
import dev.heapglass.graph.Graph;
import dev.heapglass.graph.Notes;
import dev.heapglass.refs.Hold;
import dev.heapglass.retention.Dominators;
import dev.heapglass.retention.JdkProbe;
import dev.heapglass.vm.NativeInts;
import dev.heapglass.walk.Link;
import dev.heapglass.walk.ThreadFrames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A graph's bytes by kind of root and by thread. An object belongs to the nearest thread or root that dominates it, so
 * the answer does not depend on the order of the walk. Takes one pass, and 4 bytes an object off the heap.
 *
 * @param virtualThreads the sums over all virtual threads
 */
public record RootBreakdown(List<KindRow> kinds, List<ThreadRow> threads, ThreadBytes virtualThreads) {
    /** What holds an object. Each object is in exactly one. */
    public enum Kind {
        CLASSES,
        THREADS,
        VM,
        SHARED,
        FRAMES,
        SOFT,
        WEAK,
        FINALIZER,
        PHANTOM
    }

    public record KindRow(Kind kind, long objects, long bytes) {}

    /** What a thread alone holds, through its fields and only through its frames. */
    public record ThreadBytes(long fieldBytes, long frameBytes) {}

    /** A thread that the walk listed. {@code objectId} is its id in the graph; a virtual thread has none here. */
    public record ThreadRow(
            long id,
            String name,
            boolean virtual,
            ThreadFrames.State frames,
            @Nullable Long ageMillis,
            @Nullable Long objectId,
            long fieldBytes,
            long frameBytes) {}

    public static RootBreakdown of(KeptGraph kept) {
        return new Pass(kept).run();
    }

    /** A thread, or all the roots of a kind, with what it dominates. */
    private static final class Owner {
        final int index;
        final int object;
        final Kind kind;
        long fieldBytes;
        long frameBytes;

        Owner(List<Owner> all, int object, Kind kind) {
            this.index = all.size();
            this.object = object;
            this.kind = kind;
            all.add(this);
        }
    }

    private static final class Pass {
        private final KeptGraph kept;
        private final Graph graph;
        private final List<Owner> owners = new ArrayList<>();
        private final Owner shared = new Owner(owners, ROOT, Kind.SHARED);
        private final Owner virtual = new Owner(owners, ROOT, Kind.THREADS);
        private final Map<Long, Owner> byThreadId = new HashMap<>();
        private final Map<Kind, long[]> objectsAndBytes = new EnumMap<>(Kind.class);

        Pass(KeptGraph kept) {
            this.kept = kept;
            this.graph = kept.analysis().graph();
            for (Kind kind : Kind.values()) {
                objectsAndBytes.put(kind, new long[2]);
            }
        }

        RootBreakdown run() {
            try (Columns scratch = graph.newColumns()) {
                NativeInts ownerByObject = scratch.zeros(graph.size());
                markRoots(ownerByObject);
                sum(ownerByObject);
            }
            List<KindRow> kinds = new ArrayList<>();
            objectsAndBytes.forEach((kind, sums) -> kinds.add(new KindRow(kind, sums[0], sums[1])));
            List<ThreadRow> threads = kept.summary().coverage().threads().stream()
                    .map(this::row)
                    .sorted(Comparator.comparingLong(row -> -(row.fieldBytes() + row.frameBytes())))
                    .toList();
            return new RootBreakdown(kinds, threads, new ThreadBytes(virtual.fieldBytes, virtual.frameBytes));
        }

        private void markRoots(NativeInts ownerByObject) {
            Owner classes = new Owner(owners, ROOT, Kind.CLASSES);
            Owner vm = new Owner(owners, ROOT, Kind.VM);
            Edges edges = graph.edges();
            edges.forEachFrom(
                    ROOT,
                    (from, label, to) ->
                            ownerByObject.set(to, (label == Link.ROOT_CLASS.label() ? classes : vm).index));
            Notes ids = graph.notes(JdkProbe.THREAD_ID);
            for (int i = 0; i < ids.size(); i++) {
                Owner thread = new Owner(owners, ids.object(i), Kind.THREADS);
                byThreadId.put(ids.value(i), thread);
                ownerByObject.set(thread.object, thread.index);
            }
        }

        /** A dominator's id is smaller than its object's, so its owner is known by then. */
        private void sum(NativeInts ownerByObject) {
            Dominators dominators = kept.analysis().dominators();
            for (int object = 1; object < graph.size(); object++) {
                long bytes = graph.shallowBytes(object);
                int index = ownerByObject.get(object);
                if (index == shared.index) {
                    boolean isVirtual = graph.classOf(object).name().equals("java.lang.VirtualThread");
                    index = isVirtual ? virtual.index : ownerByObject.get(dominators.of(object));
                    ownerByObject.set(object, index);
                }
                if (bytes > 0) {
                    add(owners.get(index), graph.hold(object), bytes);
                }
            }
        }

        private void add(Owner owner, Hold hold, long bytes) {
            Kind kind = switch (hold) {
                case STRONG -> owner.kind;
                case STACK -> Kind.FRAMES;
                case SOFT -> Kind.SOFT;
                case WEAK -> Kind.WEAK;
                case FINALIZER -> Kind.FINALIZER;
                case PHANTOM -> Kind.PHANTOM;
            };
            owner.fieldBytes += hold == Hold.STRONG ? bytes : 0;
            owner.frameBytes += hold == Hold.STACK ? bytes : 0;
            long[] sums = objectsAndBytes.computeIfAbsent(kind, absent -> new long[2]);
            sums[0]++;
            sums[1] += bytes;
        }

        private ThreadRow row(ThreadFrames thread) {
            Owner owner = byThreadId.get(thread.id());
            return new ThreadRow(
                    thread.id(),
                    thread.label(),
                    thread.virtual(),
                    thread.frames(),
                    thread.ageMillis(),
                    owner == null ? null : kept.id(owner.object),
                    owner == null ? 0 : owner.fieldBytes,
                    owner == null ? 0 : owner.frameBytes);
        }
    }
}
