package dev.heapglass.inspect;

import static dev.heapglass.graph.Graph.ROOT;

import dev.heapglass.graph.Graph;
import dev.heapglass.graph.Notes;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;
import dev.heapglass.refs.Reachability;
import dev.heapglass.retention.Dominators;
import dev.heapglass.retention.JdkProbe;
import dev.heapglass.walk.RootKind;
import dev.heapglass.walk.ThreadFrames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A graph's bytes by kind of root and by thread. An object belongs to the nearest thread or root that dominates it, so
 * the answer does not depend on the order of the walk. Takes one pass, and 4 bytes an object off the heap.
 *
 * @param virtualThreads the sums over all virtual threads
 */
public record RootBreakdown(List<KindRow> kinds, List<ThreadRow> threads, ThreadBytes virtualThreads) {
    /** What holds an object. Each object has exactly one kind. */
    public record Kind(String name, String heldBy) {
        public static final Kind FRAMES = new Kind("frames", "local variables alone");
        static final Kind SHARED = new Kind("shared", "several of these at once");

        static Kind of(RootKind root) {
            return new Kind(root.group(), root.holds());
        }

        /** For a strongly reachable object, the kind of its root: {@code strong}. */
        static Kind of(Reachability reachability, Kind strong) {
            return switch (reachability) {
                case STRONG -> strong;
                case STACK -> FRAMES;
                case SOFT -> new Kind("soft", "soft references");
                case WEAK -> new Kind("weak", "weak references that the GC would keep");
                case FINALIZER -> new Kind("finalizer", "objects that await finalization");
                case PHANTOM -> new Kind("phantom", "phantom references that the GC would keep");
            };
        }
    }

    /** The objects of one {@link Kind}. */
    public record KindRow(String kind, String heldBy, long objects, long bytes) {}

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
        private final Owner virtual = new Owner(owners, ROOT, Kind.of(RootKind.THREAD));
        private final Map<Long, Owner> byThreadId = new HashMap<>();
        private final Map<Kind, long[]> objectsAndBytes = new LinkedHashMap<>();

        Pass(KeptGraph kept) {
            this.kept = kept;
            this.graph = kept.analysis().graph();
            for (RootKind root : RootKind.values()) {
                objectsAndBytes.put(Kind.of(root), new long[2]);
            }
            for (Reachability reachability : Reachability.values()) {
                objectsAndBytes.put(Kind.of(reachability, Kind.SHARED), new long[2]);
            }
        }

        RootBreakdown run() {
            try (Columns scratch = graph.newColumns()) {
                NativeInts ownerByObject = scratch.zeros(graph.size());
                markRoots(ownerByObject);
                sum(ownerByObject);
            }
            List<KindRow> kinds = new ArrayList<>();
            objectsAndBytes.forEach((kind, sums) -> kinds.add(new KindRow(kind.name, kind.heldBy, sums[0], sums[1])));
            List<ThreadRow> threads = kept.summary().coverage().threads().stream()
                    .map(this::row)
                    .sorted(Comparator.comparingLong(row -> -(row.fieldBytes() + row.frameBytes())))
                    .toList();
            return new RootBreakdown(kinds, threads, new ThreadBytes(virtual.fieldBytes, virtual.frameBytes));
        }

        private void markRoots(NativeInts ownerByObject) {
            Map<Integer, Owner> byLabel = new HashMap<>();
            for (RootKind root : RootKind.values()) {
                byLabel.put(root.label(), new Owner(owners, ROOT, Kind.of(root)));
            }
            graph.edges()
                    .forEachFrom(
                            ROOT,
                            (from, label, to) ->
                                    ownerByObject.set(to, Objects.requireNonNull(byLabel.get(label)).index));
            Notes ids = graph.notes(JdkProbe.THREAD_ID);
            for (int i = 0; i < ids.size(); i++) {
                Owner thread = new Owner(owners, ids.object(i), Kind.of(RootKind.THREAD));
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
                    boolean isVirtual = graph.classOf(object).name().equals(JdkClasses.VIRTUAL_THREAD);
                    index = isVirtual ? virtual.index : ownerByObject.get(dominators.of(object));
                    ownerByObject.set(object, index);
                }
                if (bytes > 0) {
                    add(owners.get(index), graph.hold(object), bytes);
                }
            }
        }

        private void add(Owner owner, Reachability hold, long bytes) {
            Kind kind = Kind.of(hold, owner.kind);
            owner.fieldBytes += hold == Reachability.STRONG ? bytes : 0;
            owner.frameBytes += hold == Reachability.STACK ? bytes : 0;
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
