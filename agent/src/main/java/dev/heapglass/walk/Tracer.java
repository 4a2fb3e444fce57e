package dev.heapglass.walk;

import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
import dev.heapglass.hotspot.Collector;
import dev.heapglass.jdk.Raw;
import dev.heapglass.walk.ClassCounters.Counter;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The traversal, as one thread runs it. A round scans a batch of objects from the top of the stack, and then marks all
 * their edges and pushes what is new. Each step first loads what the whole batch needs, because a cache miss costs twenty
 * times less when it overlaps with others than when it stands alone.
 *
 * <p>Objects are passed by their index in a batch and read anew at each use. {@link Handle} says why.
 */
final class Tracer {
    /** A stack with less is not worth waking another thread for. */
    private static final int WORTH_SHARING = 2 * ObjectBatch.CAPACITY;

    /** Objects and array elements between two looks at the heap's room: some 30 microseconds. */
    private static final int STEPS_PER_LOOK = 1 << 10;

    private static final int LOOKS_PER_CHECKPOINT = 32;

    private final Attempt attempt;
    private final WalkThreads walkThreads;
    private final HandleStore store;
    private final Marks.Cursor marks;
    private final @Nullable GraphSink sink;
    private final SpecialObjects specials;
    private final NewObjects newObjects;
    private final MarkStack stack;
    private final EdgeBatch edges;
    private final ObjectBatch batch;
    private final ClassCounters counters;

    private Handle<@Nullable Object[]> slice;
    private Work.@Nullable LongArray array;
    private int steps;
    private int looks;
    private long gcEvents;
    private long unreportedBytes;

    Tracer(Attempt attempt) {
        this.attempt = attempt;
        this.walkThreads = attempt.walkThreads;
        this.store = attempt.room.handles;
        this.marks = attempt.marks.newCursor();
        this.sink = attempt.sink;
        this.specials = new SpecialObjects(attempt, this);
        this.newObjects = new NewObjects(attempt.mayStartAgain, attempt::doubt, store);
        this.stack = new MarkStack(store, sink != null);
        this.edges = new EdgeBatch(store);
        this.batch = new ObjectBatch(store);
        this.slice = store.newArray(Work.LongArray.SLICE);
        this.counters = new ClassCounters(store);
    }

    /** Adds an edge to the batch. */
    void follow(int from, int label, @Nullable Object target) {
        if (target == null) {
            return;
        }
        EdgeBatch pending = edges;
        int at = pending.count;
        pending.targets.value()[at] = target;
        if (sink != null) {
            pending.from[at] = from;
            pending.labels[at] = label;
        }
        pending.count = at + 1;
        if (at + 1 == EdgeBatch.CAPACITY) {
            markEdges();
        }
    }

    /** Follows these fields of an object of the batch. */
    void followFields(int index, int[] offsets) {
        for (int offset : offsets) {
            follow(batch.ids[index], offset, Raw.reference(batch.object(index), offset));
        }
    }

    /** The same, and quicker. {@code holder} is the object at that index. */
    private void followFields(Object holder, int index, int[] offsets) {
        EdgeBatch pending = edges;
        int at = pending.count;
        if (sink != null || offsets.length >= Handle.RUN || at + offsets.length >= EdgeBatch.CAPACITY) {
            followFields(index, offsets);
            return;
        }
        // The compiler reloads every field after a raw read, so the common case keeps its state in locals.
        @Nullable Object[] targets = pending.targets.value();
        for (int i = 0, run = offsets.length & (Handle.RUN - 1); i < run; i++) {
            Object target = Raw.reference(holder, offsets[i]);
            if (target != null) {
                targets[at++] = target;
            }
        }
        pending.count = at;
    }

    /** Works until no thread has work left; for a helper, that is until the attempt ends. */
    void drain(boolean leading) {
        while (true) {
            drainOwn();
            sweep();
            Work work = walkThreads.take(leading);
            if (work == null) {
                return;
            } else if (work instanceof Work.Packet packet) {
                stack.load(packet);
            } else {
                array = (Work.LongArray) work;
            }
        }
    }

    /** Works until this thread's own stack is empty. */
    void drainOwn() {
        markEdges();
        while (stack.size() > 0 || array != null) {
            round();
        }
    }

    /** 0 if {@code object} is unmarked; otherwise its id, if objects are numbered. Only between drains. */
    int peek(Object object) {
        locateAlone(object);
        int mark = marks.peek(edges);
        edges.clear();
        return mark;
    }

    /** A test for what is marked now, whose answers later drains do not change. Only between drains. */
    Predicate<Object> markedSoFar() {
        Predicate<EdgeBatch> marked = marks.markedSoFar();
        return object -> {
            locateAlone(object);
            boolean answer = marked.test(edges);
            edges.clear();
            return answer;
        };
    }

    List<Counter> counters() {
        return counters.all();
    }

    private void locateAlone(Object object) {
        edges.targets.value()[edges.count++] = object;
        countSteps(1);
        marks.locate(edges);
    }

    private void round() {
        int most = newObjects.pending() > 0 ? newObjects.pending() : ObjectBatch.CAPACITY;
        stack.pop(batch, Math.min(Math.min(stack.size(), ObjectBatch.CAPACITY), most));
        batch.readClassHints();
        int holders = countBatch();
        if (sink == null && newObjects.arePastCounting()) {
            uncountBatch();
        }
        batch.loadBodies(holders);
        scanHolders(holders);
        if (array != null && newObjects.pending() == 0 && stack.size() + edges.count < ObjectBatch.CAPACITY) {
            scanSlice(array);
        }
        markEdges();
        if (stack.size() >= WORTH_SHARING && walkThreads.isHungry()) {
            walkThreads.offer(stack.split());
        }
        countSteps(batch.count);
    }

    /**
     * Counts the batch, and lists the objects that may hold others; returns how many those are. Classes follow each other
     * in no order that a processor could predict, so nothing here branches on one.
     */
    private int countBatch() {
        ObjectBatch objects = batch;
        int[] hints = objects.classHints;
        int[] holders = objects.holders;
        int[] bodyOffsets = objects.bodyOffsets;
        int[] counterIndexes = objects.counterIndexes;
        int holderCount = 0;
        long batchBytes = 0;
        for (int i = 0, count = objects.count; i < count; i++) {
            Object object = objects.object(i);
            Counter counter = counters.of(object.getClass(), hints[i]);
            if (counter == null) {
                counter = meetClass(i);
                object = objects.object(i);
            }
            long bytes = counter.usualBytes(object);
            counter.instances++;
            counter.bytes += bytes;
            batchBytes += bytes;
            holders[holderCount] = i;
            counterIndexes[holderCount] = counter.index;
            bodyOffsets[holderCount] = Counter.lastByteToLoad(bytes);
            holderCount += counter.isHolder;
            if (sink != null && !counter.isSpecial) {
                sink.object(objects.ids[i], objects.slot(i), counter.plan.walked(), bytes);
            }
        }
        unreportedBytes += batchBytes;
        return holderCount;
    }

    private void uncountBatch() {
        for (int i = 0; i < batch.count; i++) {
            Counter counter = Objects.requireNonNull(counters.of(batch.object(i).getClass(), batch.classHints[i]));
            if (!counter.isSpecial || counter.plan.kind() == ClassPlan.Kind.QUEUE_NODE) {
                counter.instances--;
                counter.bytes -= counter.usualBytes(batch.object(i));
            }
        }
    }

    private void scanHolders(int holderCount) {
        ObjectBatch objects = batch;
        for (int k = 0; k < holderCount; k++) {
            int i = objects.holders[k];
            Counter counter = counters.at(objects.counterIndexes[k]);
            if (counter.isSpecial) {
                scanSpecial(i, counter);
            } else if (counter.elementBytes == 0) {
                followFields(objects.object(i), i, counter.referenceOffsets);
            } else {
                scanArray(i);
            }
        }
    }

    /** Corrects what {@link #countBatch} has counted for it. */
    private void scanSpecial(int index, Counter counter) {
        long bytes = specials.scan(batch, index, counter.plan);
        counter.bytes -= counter.usualBytes(batch.object(index));
        if (bytes == SpecialObjects.LEFT_OUT) {
            counter.instances--;
            return;
        }
        counter.bytes += bytes;
        if (sink != null) {
            sink.object(batch.ids[index], batch.slot(index), counter.plan.walked(), bytes);
        }
    }

    private Counter meetClass(int index) {
        Counter counter = counters.add(attempt.plans.of(batch.objects, index));
        if (counter.plan.kind() != ClassPlan.Kind.LEFT_OUT) {
            follow(batch.ids[index], Link.CLASS.label(), counter.type.value());
            if (sink == null) {
                // Asking for the name has just stored it in the mirror, which may have been scanned already.
                follow(batch.ids[index], 0, counter.plan.walked().name());
            }
        }
        return counter;
    }

    private void scanArray(int index) {
        int length = ((Object[]) batch.object(index)).length;
        if (length <= Work.LongArray.SLICE) {
            for (int start = 0; start < length; start += Handle.RUN) {
                makeRoomForRun();
                followElements((Object[]) batch.object(index), batch.ids[index], start, length, 0);
            }
        } else {
            store.reserve(Work.LongArray.BYTES);
            array = new Work.LongArray(store.hold(() -> (@Nullable Object[]) batch.object(index)), batch.ids[index]);
            walkThreads.offer(array);
        }
    }

    private void scanSlice(Work.LongArray from) {
        long start = from.takeSlice();
        int length = (int) Math.min(Work.LongArray.SLICE, from.length - start);
        if (start + length == from.length) {
            array = null;
        }
        if (length > 0) {
            // A bulk copy is the shortest way to hold the array, which may be most of the heap.
            System.arraycopy(from.elements.value(), (int) start, slice.value(), 0, length);
            for (int done = 0; done < length; done += Handle.RUN) {
                makeRoomForRun();
                followElements(slice.value(), from.id, done, length, (int) start);
            }
            if (from.sliceRead()) {
                follow(from.id, 0, attempt.maps.scanned(from.elements));
                from.elements.release();
            }
        }
    }

    private void makeRoomForRun() {
        if (edges.count + Handle.RUN >= EdgeBatch.CAPACITY) {
            markEdges();
        }
    }

    /** Follows one run of the elements from {@code start}. Their labels are their indexes plus {@code firstLabel}. */
    @SuppressWarnings("ReferenceEquality") // A host's equals must not run.
    private void followElements(@Nullable Object[] elements, int id, int start, int end, int firstLabel) {
        EdgeBatch pending = edges;
        @Nullable Object[] targets = pending.targets.value();
        int run = Handle.runLength(end - start);
        Object previous = null;
        int at = pending.count;
        for (int i = 0; i < run; i++) {
            Object target = elements[start + i];
            // A run of one object, as in an array that was filled, is one edge unless a graph wants them all.
            if (target != null && (target != previous || sink != null)) {
                previous = target;
                if (sink != null) {
                    pending.from[at] = id;
                    pending.labels[at] = firstLabel + start + i;
                }
                targets[at++] = target;
            }
        }
        pending.count = at;
        steps += run;
    }

    private void markEdges() {
        newObjects.nextBatch();
        if (edges.count > 0) {
            marks.locate(edges);
            // One lock a batch costs less than an atomic update an object, and gives a graph its dense ids.
            synchronized (attempt.marks) {
                marks.claim(edges);
                if (sink != null) {
                    sink.edges(edges.count, edges.from, edges.labels, edges.to);
                }
            }
            if (stack.size() + edges.count > MarkStack.CAPACITY) {
                walkThreads.offer(stack.split());
            }
            stack.pushFresh(edges);
            for (int k = 0; k < edges.exceptionCount; k++) {
                if (edges.exceptions[k] < 0) {
                    pushNewObject(~edges.exceptions[k]);
                }
            }
            edges.clear();
        }
    }

    private void pushNewObject(int index) {
        Counter counter = counters.of(edges.target(index).getClass(), Raw.classHint(edges.target(index)));
        ClassPlan plan = counter != null ? counter.plan : attempt.plans.of(edges.targets, index);
        boolean mayBeNode = NewObjects.mayBeNode(edges, index, plan);
        if (!mayBeNode) {
            marks.keep(edges, index);
        }
        if (newObjects.admit(edges, index, plan, mayBeNode)) {
            stack.push(edges, index);
        }
    }

    private void sweep() {
        Handle.erase(slice, 0, Work.LongArray.SLICE);
        batch.sweep();
        edges.sweep();
        stack.sweep();
    }

    private void countSteps(int more) {
        steps += more;
        if (steps >= STEPS_PER_LOOK) {
            steps = 0;
            attempt.room.watch();
            if (++looks % LOOKS_PER_CHECKPOINT == 0) {
                checkpoint();
            }
        }
    }

    private void checkpoint() {
        sweep();
        attempt.checkpoint(unreportedBytes);
        unreportedBytes = 0;
        long events = Collector.events();
        if (events != gcEvents) {
            gcEvents = events;
            batch.objects = store.youngCopyOf(batch.objects);
            slice = store.youngCopyOf(slice);
            edges.targets = store.youngCopyOf(edges.targets);
            stack.moveToYoungArrays();
        }
    }
}
