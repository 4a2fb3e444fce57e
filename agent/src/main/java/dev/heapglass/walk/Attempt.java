package dev.heapglass.walk;

import dev.heapglass.base.HeapChanged;
import dev.heapglass.base.HeapUse;
import dev.heapglass.base.Progress;
import dev.heapglass.handles.Handle;
import dev.heapglass.hotspot.Shapes;
import dev.heapglass.refs.Marking;
import dev.heapglass.refs.Reachability;
import dev.heapglass.refs.ReferenceProcessing;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One try at a walk: the state that its threads share, and the order of its phases. Roots come first, then what only
 * frames hold, then references as {@link ReferenceProcessing} decides. Unless they say otherwise, methods are the leader's.
 */
final class Attempt implements Marking, Unwalked, AutoCloseable {
    /** What an attempt is given. {@code mayStartAgain} is false once starting again has not helped. */
    record Setup(
            Shapes shapes,
            Supplier<Class<?>[]> loadedClasses,
            Frames.Reading frames,
            ReferenceProcessing references,
            @Nullable GraphSink sink,
            int threads,
            boolean mayStartAgain) {}

    final Shapes shapes;
    final LoadedClasses classes;
    final @Nullable GraphSink sink;
    final ClassPlans plans;
    final WalkThreads walkThreads;
    final Marks marks;
    final HeapRoom room;
    final boolean mayStartAgain;
    final ResizingMaps maps;
    final DrainingQueues queues;

    private final Frames.Reading frames;
    private final ReferenceProcessing references;

    private final Progress progress;
    private final List<ReferenceProcessing.Discoverer> spareDiscoverers = new ArrayList<>();
    private final List<Tracer> tracers = new CopyOnWriteArrayList<>();
    private final Tracer leader;
    private final Set<String> doubts = new ConcurrentSkipListSet<>();
    private final AtomicLong reportedBytes = new AtomicLong();
    /** Guarded by itself. */
    private final RecordedObjects threads;
    /** Each with the id of its reference. */
    private RecordedObjects referents;

    /** One slot, through which a referent gets into {@link #referents}. */
    private final Handle<@Nullable Object[]> referent;

    private int threadsRead;
    private long stackOnlyBytes;
    private @Nullable List<ClassTotal> liveClasses;

    Attempt(Setup setup, Function<WalkThreads, Marks> newMarks, HeapRoom room, Progress progress) {
        this.shapes = setup.shapes();
        this.classes = new LoadedClasses(setup.loadedClasses().get(), shapes, room.handles);
        this.frames = setup.frames();
        this.references = setup.references();
        this.sink = setup.sink();
        this.room = room;
        this.mayStartAgain = setup.mayStartAgain();
        this.progress = progress;
        plans = new ClassPlans(shapes, sink != null, room.handles);
        referent = room.handles.newArray(1);
        walkThreads = new WalkThreads(setup.threads(), room, () -> newTracer().drain(false));
        maps = new ResizingMaps(setup.mayStartAgain(), this::doubt, room);
        queues = new DrainingQueues(room, sink != null);
        threads = new RecordedObjects(room, sink != null);
        referents = new RecordedObjects(room, sink != null);
        for (int i = 0; i < setup.threads(); i++) {
            spareDiscoverers.add(references.newDiscoverer(room.handles));
        }
        marks = newMarks.apply(walkThreads);
        leader = newTracer();
    }

    /** Throws {@code HeapChanged}, or a {@code Refusal} for want of memory, if it cannot finish. */
    void run() {
        hold(Reachability.STRONG);
        for (RootKind kind : RootKind.values()) {
            for (Object root : kind.objects(classes)) {
                leader.follow(0, kind.label(), root);
            }
        }
        traceFields();
        frames.awaitBusyThreads();
        room.resume();
        stackOnlyBytes = drain(Reachability.STACK).bytes();
        references.process(this);
        liveClasses = totals();
        references.measureDead(this);
        marks.verify();
        if (marks.forgotten() > 0) {
            doubt("Collections moved " + marks.forgotten()
                    + " objects after they were counted, and the heap has no room"
                    + " to track them: up to that many may be counted twice.");
        }
    }

    /** The live classes, or those counted so far. Once closed. */
    List<ClassTotal> liveClasses() {
        return liveClasses != null ? liveClasses : totals();
    }

    long stackOnlyBytes() {
        return stackOnlyBytes;
    }

    /** Why the totals of a finished attempt may still be off. */
    List<String> doubts() {
        return List.copyOf(doubts);
    }

    @Override
    public boolean isMarked(Object object) {
        return leader.peek(object) != 0;
    }

    @Override
    public Predicate<Object> markedSoFar() {
        return leader.markedSoFar();
    }

    @Override
    public void keepAlive(Reference<?> reference, Object object) {
        referent.value()[0] = object;
        referents.add(referent, 0, sink == null ? 0 : leader.peek(reference));
    }

    @Override
    public Traced drain(Reachability hold) {
        Traced before = traced();
        hold(hold);
        try (RecordedObjects kept = referents) {
            referents = new RecordedObjects(room, sink != null);
            for (int i = 0; i < kept.size(); i++) {
                leader.follow(kept.id(i), Link.REFERENT.label(), kept.object(i));
                drainNowAndThen(i);
            }
        }
        do {
            followFrames();
            traceFields();
        } while (threadsRead < threads.size());
        Traced after = traced();
        return new Traced(after.objects() - before.objects(), after.bytes() - before.bytes());
    }

    /** Any thread. */
    ReferenceProcessing.Discoverer newDiscoverer() {
        synchronized (spareDiscoverers) {
            return spareDiscoverers.remove(spareDiscoverers.size() - 1);
        }
    }

    /** Any thread. */
    void reachedThread(ObjectBatch batch, int index) {
        synchronized (threads) {
            threads.add(batch.objects, index, batch.ids[index]);
        }
    }

    /** Any thread. */
    void doubt(String sentence) {
        doubts.add(sentence);
    }

    /** Any thread, every millisecond or so: throws if the attempt must end.  */
    void checkpoint(long moreBytes) {
        long bytes = reportedBytes.addAndGet(moreBytes);
        walkThreads.throwIfStopped();
        progress.report("walking", bytes, Math.max(bytes, room.usedAtStart()));
        marks.verify();
        if (bytes > 2 * room.usedAtStart() && bytes > 2 * HeapUse.usedBytes()) {
            throw HeapChanged.OUTRUN;
        }
    }

    @Override
    public void close() {
        room.handles.letGo();
        walkThreads.close();
        marks.close();
        queues.close();
        threads.close();
        referents.close();
    }

    private Tracer newTracer() {
        Tracer tracer = new Tracer(this);
        tracers.add(tracer);
        return tracer;
    }

    private void hold(Reachability hold) {
        if (sink != null) {
            sink.hold(hold);
        }
    }

    private void traceFields() {
        leader.drain(true);
        for (int i = 0; i < DrainingQueues.RETURNS && queues.returnToHeads(leader::follow); i++) {
            leader.drain(true);
        }
        maps.drained();
    }

    private void followFrames() {
        while (true) {
            Thread thread;
            int id;
            synchronized (threads) {
                if (threadsRead == threads.size()) {
                    return;
                }
                thread = (Thread) threads.object(threadsRead);
                id = threads.id(threadsRead);
            }
            frames.locals(thread, local -> leader.follow(id, Link.LOCAL.label(), local));
            drainNowAndThen(threadsRead++);
            progress.checkCancelled();
            room.watch();
        }
    }

    /** Keeps a long list of roots from piling up on the stack. */
    private void drainNowAndThen(int index) {
        if (index % 256 == 255) {
            leader.drainOwn();
        }
    }

    private Stream<ClassCounters.Counter> counters() {
        return tracers.stream().flatMap(tracer -> tracer.counters().stream()).filter(counter -> counter.instances > 0);
    }

    private Traced traced() {
        return new Traced(
                counters().mapToLong(counter -> counter.instances).sum(),
                counters().mapToLong(counter -> counter.bytes).sum());
    }

    private List<ClassTotal> totals() {
        Map<Integer, ClassTotal> byIndex = new HashMap<>();
        counters()
                .map(counter -> new ClassTotal(counter.plan.walked(), counter.instances, counter.bytes))
                .forEach(total -> byIndex.merge(
                        total.type().index(),
                        total,
                        (a, b) -> new ClassTotal(a.type(), a.instances() + b.instances(), a.bytes() + b.bytes())));
        return List.copyOf(byIndex.values());
    }
}
