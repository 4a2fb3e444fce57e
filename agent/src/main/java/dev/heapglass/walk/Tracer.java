package dev.heapglass.walk;

import dev.heapglass.jdk.Raw;
import dev.heapglass.walk.ClassCounters.Counter;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The traversal, as one thread runs it. A round scans a batch of objects from the top of the stack, and then marks all
 * their edges and pushes what is new. Each step first loads what the whole batch needs, because a cache miss costs twenty
 * times less when it overlaps with others than when it stands alone.
 */
final class Tracer {
    /** A stack with less is not worth waking another thread for. */
    private static final int WORTH_SHARING = 2 * ObjectBatch.CAPACITY;
    /** Objects and array elements between two checkpoints: about a millisecond. */
    private static final int STEPS_PER_CHECKPOINT = 1 << 15;

    private final Attempt attempt;
    private final WalkThreads walkThreads;
    private final Marks.Cursor marks;
    private final @Nullable GraphSink sink;
    private final SpecialObjects specials;
    private final NewObjects newObjects;
    private final MarkStack stack;
    private final EdgeBatch edges = new EdgeBatch();
    private final ObjectBatch batch = new ObjectBatch();
    private final ClassCounters counters = new ClassCounters();
    private Work.@Nullable LongArray array;
    private int steps;
    private long gcEvents;
    private long unreportedBytes;

    Tracer(Attempt attempt) {
        this.attempt = attempt;
        this.walkThreads = attempt.walkThreads;
        this.marks = attempt.marks.newCursor();
        this.sink = attempt.sink;
        this.specials = new SpecialObjects(attempt, this);
        this.newObjects = new NewObjects(attempt::doubt);
        this.stack = new MarkStack(sink != null);
    }

    /** Adds an edge to the batch. */
    void follow(int from, int label, @Nullable Object target) {
        if (target == null) {
            return;
        }
        EdgeBatch pending = edges;
        int at = pending.count;
        pending.targets[at] = target;
        if (sink != null) {
            pending.from[at] = from;
            pending.labels[at] = label;
        }
        pending.count = at + 1;
        if (at + 1 == EdgeBatch.CAPACITY) {
            markEdges();
        }
    }

    void followFields(Object holder, int id, int[] offsets) {
        EdgeBatch pending = edges;
        int at = pending.count;
        if (sink != null || at + offsets.length >= EdgeBatch.CAPACITY) {
            for (int offset : offsets) {
                follow(id, offset, Raw.reference(holder, offset));
            }
            return;
        }
        // The compiler reloads every field after a raw read, so the common case keeps its state in locals.
        @Nullable Object[] targets = pending.targets;
        for (int offset : offsets) {
            Object target = Raw.reference(holder, offset);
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

    /** Lets go of the host's objects: from the old generation, our garbage would keep them through young collections. */
    void release() {
        edges.clear();
        stack.clear();
        sweep();
        array = null;
    }

    Stream<Counter> counters() {
        return counters.all();
    }

    private void locateAlone(Object object) {
        if (++steps >= STEPS_PER_CHECKPOINT) {
            checkpoint();
        }
        edges.targets[edges.count++] = object;
        marks.locate(edges);
    }

    private void round() {
        stack.pop(
                batch,
                Math.min(
                        Math.min(stack.size(), ObjectBatch.CAPACITY),
                        newObjects.pending() > 0 ? newObjects.pending() : ObjectBatch.CAPACITY));
        steps += batch.count;
        batch.readClassHints();
        int holders = countBatch();
        batch.loadBodies(holders);
        scanHolders(holders);
        if (array != null && newObjects.pending() == 0 && stack.size() + edges.count < ObjectBatch.CAPACITY) {
            scanSlice(array);
        }
        markEdges();
        if (stack.size() >= WORTH_SHARING && walkThreads.isHungry()) {
            walkThreads.offer(stack.split());
        }
        if (steps >= STEPS_PER_CHECKPOINT) {
            checkpoint();
        }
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
        int holderCount = 0;
        long batchBytes = 0;
        for (int i = 0, count = objects.count; i < count; i++) {
            Object object = objects.object(i);
            Counter counter = counter(object, hints[i], i);
            long bytes = counter.usualBytes(object);
            counter.instances++;
            counter.bytes += bytes;
            batchBytes += bytes;
            holders[holderCount] = i;
            bodyOffsets[holderCount] = Counter.lastByteToLoad(bytes);
            holderCount += counter.isHolder;
            if (sink != null && !counter.isSpecial) {
                sink.object(objects.ids[i], object, counter.plan.walked(), bytes);
            }
        }
        unreportedBytes += batchBytes;
        return holderCount;
    }

    private void scanHolders(int holderCount) {
        ObjectBatch objects = batch;
        for (int k = 0; k < holderCount; k++) {
            int i = objects.holders[k];
            Object object = objects.object(i);
            int id = objects.ids[i];
            Counter counter = counter(object, objects.classHints[i], i);
            if (counter.isSpecial) {
                scanSpecial(object, id, counter);
            } else if (counter.elementBytes == 0) {
                followFields(object, id, counter.referenceOffsets);
            } else {
                scanArray((Object[]) object, id);
            }
        }
    }

    /** Corrects what {@link #countBatch} has counted for it. */
    private void scanSpecial(Object object, int id, Counter counter) {
        long bytes = specials.scan(object, id, counter.plan);
        counter.bytes -= counter.usualBytes(object);
        if (bytes == SpecialObjects.LEFT_OUT) {
            counter.instances--;
            return;
        }
        counter.bytes += bytes;
        if (sink != null) {
            sink.object(id, object, counter.plan.walked(), bytes);
        }
    }

    private Counter counter(Object object, int classHint, int indexInBatch) {
        Counter counter = counters.of(object, classHint);
        return counter != null ? counter : meetClass(object, batch.ids[indexInBatch]);
    }

    private Counter meetClass(Object instance, int id) {
        Counter counter = counters.add(attempt.plans.of(instance));
        if (counter.plan.kind() != ClassPlan.Kind.LEFT_OUT) {
            follow(id, Link.CLASS.label(), counter.type);
            if (sink == null) {
                // Asking for the name has just stored it in the mirror, which may have been scanned already.
                follow(id, 0, counter.plan.walked().name());
            }
        }
        return counter;
    }

    private void scanArray(@Nullable Object[] elements, int id) {
        if (elements.length <= Work.LongArray.SLICE) {
            followElements(elements, id, 0, elements.length);
        } else {
            array = new Work.LongArray(elements, id);
            walkThreads.offer(array);
        }
    }

    private void scanSlice(Work.LongArray from) {
        long start = from.takeSlice();
        long end = Math.min(start + Work.LongArray.SLICE, from.elements.length);
        if (start < end) {
            followElements(from.elements, from.id, (int) start, (int) end);
        }
        if (end == from.elements.length) {
            array = null;
            if (start < end) {
                follow(from.id, 0, attempt.maps.scanned(from.elements));
            }
        }
    }

    private void followElements(@Nullable Object[] elements, int id, int start, int end) {
        steps += end - start;
        int at = edges.count;
        if (sink != null || at + end - start >= EdgeBatch.CAPACITY) {
            for (int i = start; i < end; i++) {
                follow(id, i, elements[i]);
            }
            return;
        }
        @Nullable Object[] targets = edges.targets;
        for (int i = start; i < end; i++) {
            Object target = elements[i];
            if (target != null) {
                targets[at++] = target;
            }
        }
        edges.count = at;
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
                    pushNewborn(edges.target(~edges.exceptions[k]), edges.to[~edges.exceptions[k]]);
                }
            }
            edges.clear();
        }
    }

    private void pushNewborn(Object object, int id) {
        Counter counter = counters.of(object, Raw.classHint(object));
        ClassPlan plan = counter != null ? counter.plan : attempt.plans.of(object);
        boolean mayBeNode = NewObjects.mayBeNode(object, plan);
        if (!mayBeNode) {
            marks.keep(object, id);
        }
        if (newObjects.admit(object, plan, mayBeNode)) {
            stack.push(object, id);
        }
    }

    private void sweep() {
        batch.sweep();
        edges.sweep();
        stack.sweep();
    }

    private void checkpoint() {
        steps = 0;
        sweep();
        long events = attempt.checkpoint(unreportedBytes);
        unreportedBytes = 0;
        if (events != gcEvents) {
            gcEvents = events;
            batch.rejuvenate();
            edges.rejuvenate();
            stack.rejuvenate();
        }
    }
}
