package dev.heapglass.graph;

import dev.heapglass.base.MemoryBudget;
import dev.heapglass.base.Refusal;
import dev.heapglass.jdk.ThreadFields;
import dev.heapglass.memory.Columns;
import dev.heapglass.refs.Reachability;
import dev.heapglass.walk.GraphSink;
import dev.heapglass.walk.WalkConsumer;
import dev.heapglass.walk.WalkedClass;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns one attempt at a walk into a {@link Graph}. */
public final class GraphBuilder implements WalkConsumer, GraphSink {
    /** A map entry, its boxed key and a weak reference or a short string. */
    private static final int HEAP_BYTES_PER_NAME = 96;

    private final MemoryBudget budget;
    private final Columns columns;
    private final Edges edges;
    private final TypesAndSizes objects;
    private final NavigableMap<Integer, Reachability> holdByFirstId =
            new TreeMap<>(Map.of(Graph.ROOT, Reachability.STRONG));
    private final Map<Integer, WeakReference<Class<?>>> classByMirror = new HashMap<>();
    private final Map<Integer, String> threadNames = new HashMap<>();
    private final Map<Probe, Notes> notes = new HashMap<>();
    /** Written under this object's lock. Read without it: entries are immutable, and a miss takes the lock. */
    private volatile @Nullable Type[] types = new Type[1024];

    private volatile @Nullable Refusal halfAdded;

    /** @param noted whether there is more to record of an instance than its type and size */
    private record Type(WalkedClass walked, List<Probe> probes, boolean named, boolean noted) {}

    public GraphBuilder(MemoryBudget budget, long expectedObjects, Set<Probe> probes) {
        this.budget = budget;
        columns = new Columns(budget, expectedObjects);
        try {
            edges = new Edges(columns);
            objects = new TypesAndSizes(columns);
            objects.growTo(1);
            probes.forEach(probe -> notes.put(probe, new Notes(columns)));
        } catch (RuntimeException e) {
            columns.close();
            throw e;
        }
    }

    @Override
    public GraphSink graph() {
        return this;
    }

    @Override
    public void hold(Reachability hold) {
        holdByFirstId.put(edges.size(), hold);
    }

    @Override
    public void edges(int count, int[] from, int[] labels, int[] to) {
        try {
            edges.add(count, from, labels, to);
            objects.growTo(edges.size());
        } catch (Refusal refusal) {
            halfAdded = refusal;
            throw refusal;
        }
    }

    @Override
    public void object(int id, Supplier<Object> object, WalkedClass walked, long bytes) {
        int index = walked.index() + 1;
        objects.set(id, index, bytes);
        @Nullable Type[] known = types;
        Type type = index < known.length ? known[index] : null;
        if (type == null) {
            type = register(index, walked, object);
        }
        if (type.noted) {
            note(id, object, type);
        }
    }

    private synchronized Type register(int index, WalkedClass walked, Supplier<Object> instance) {
        Class<?> of = instance.get().getClass();
        List<Probe> probes =
                notes.keySet().stream().filter(probe -> probe.appliesTo(of)).toList();
        // There may be millions of virtual threads, and few have a name.
        boolean named =
                of == Class.class || (instance.get() instanceof Thread thread && !ThreadFields.isVirtual(thread));
        Type type = new Type(walked, probes, named, named || !probes.isEmpty());
        @Nullable Type[] grown = index < types.length ? types : Arrays.copyOf(types, 2 * index);
        grown[index] = type;
        types = grown;
        return type;
    }

    private void note(int id, Supplier<Object> object, Type type) {
        if (type.named) {
            name(id, object.get());
        }
        for (int i = 0; i < type.probes.size(); i++) {
            Probe probe = type.probes.get(i);
            long value = probe.read(object.get());
            Notes target = notes.get(probe);
            if (value != Probe.NOTHING && target != null) {
                target.add(id, value);
            }
        }
    }

    private synchronized void name(int id, Object object) {
        budget.takeHeap(HEAP_BYTES_PER_NAME);
        if (object instanceof Class<?> mirror) {
            classByMirror.put(id, new WeakReference<>(mirror));
        } else if (object instanceof Thread thread) {
            String name = ThreadFields.name(thread);
            threadNames.put(id, String.valueOf(name.toCharArray(), 0, Math.min(name.length(), 200)));
        }
    }

    /** Hands the memory over to the graph. Called once the walk has returned; refuses if memory ran out during it. */
    public synchronized Graph build() {
        Refusal refusal = halfAdded;
        if (refusal != null) {
            throw refusal;
        }
        List<WalkedClass> walked = new ArrayList<>();
        for (Type type : types) {
            walked.add(type == null ? Classes.NOT_WALKED : type.walked);
        }
        int count = walked.size();
        while (count > 1 && types[count - 1] == null) {
            count--;
        }
        Classes classes = new Classes(List.copyOf(walked.subList(0, count)), classByMirror);
        return new Graph(columns, edges, objects, classes, holdByFirstId, threadNames, notes);
    }

    @Override
    public void discard() {
        columns.close();
    }
}
