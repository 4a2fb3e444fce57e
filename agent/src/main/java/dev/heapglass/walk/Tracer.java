package dev.heapglass.walk;

import dev.heapglass.vm.Raw;
import dev.heapglass.vm.VariableSizes;
import dev.heapglass.walk.Tallies.Tally;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The traversal, as one thread runs it. A round scans a batch of objects from the top of the stack, and then marks all
 * their edges and pushes what is new. Each step first loads what the whole batch needs, because a cache miss costs twenty
 * times less when it overlaps with others than when it stands alone.
 */
final class Tracer {
    private static final int BATCH = 256;
    /** A stack with less is not worth waking another thread for. */
    private static final int WORTH_SHARING = 2 * BATCH;
    /** Objects and array elements between two pauses for breath: about a millisecond. */
    private static final int STEPS_PER_BREATH = 1 << 15;

    private static final int LONGEST_NEWBORN_CHAIN = 1 << 16;

    private final Attempt attempt;
    private final Crew crew;
    private final Marks.Cursor marks;
    private final @Nullable GraphSink sink;
    private final SpecialObjects specials;
    private final MarkStack stack;
    private final Edges edges = new Edges();
    private final Tallies tallies = new Tallies();
    private Work.@Nullable LongArray array;
    /** How many newborn objects top the stack, and for how many rounds in a row some have. */
    private int urgent;

    private int chainLength;
    private int steps;
    private long gcEvents;
    private long unreportedBytes;

    Tracer(Attempt attempt) {
        this.attempt = attempt;
        this.crew = attempt.crew;
        this.marks = attempt.marks.newCursor();
        this.sink = attempt.sink;
        this.specials = new SpecialObjects(attempt, this);
        this.stack = new MarkStack(sink != null);
    }

    /** Adds an edge to the batch. */
    void follow(int from, int label, @Nullable Object target) {
        if (target == null) {
            return;
        }
        Edges batch = edges;
        int at = batch.count;
        batch.targets[at] = target;
        if (sink != null) {
            batch.from[at] = from;
            batch.labels[at] = label;
        }
        batch.count = at + 1;
        if (at + 1 == Edges.CAPACITY) {
            markEdges();
        }
    }

    void followFields(Object holder, int id, int[] offsets) {
        for (int offset : offsets) {
            follow(id, offset, Raw.reference(holder, offset));
        }
    }

    /** Works until the crew has no more work; for a helper, that is until the attempt ends. */
    void drain(boolean leading) {
        drainOwn();
        for (Work work = crew.take(leading); work != null; work = crew.take(leading)) {
            if (work instanceof Work.Packet packet) {
                stack.load(packet);
            } else {
                array = (Work.LongArray) work;
            }
            drainOwn();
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
        Predicate<Edges> marked = marks.markedSoFar();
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
        array = null;
    }

    Stream<Tally> tallies() {
        return tallies.all();
    }

    private void locateAlone(Object object) {
        if (++steps >= STEPS_PER_BREATH) {
            breathe();
        }
        edges.targets[edges.count++] = object;
        marks.locate(edges);
    }

    private void round() {
        int count = Math.min(stack.size(), urgent > 0 ? urgent : BATCH);
        stack.touchTop(count);
        steps += count;
        for (; count > 0 && edges.count < Edges.CAPACITY - Work.LongArray.SLICE; count--) {
            int id = stack.topId();
            scan(stack.pop(), id);
        }
        if (array != null && urgent == 0 && stack.size() + edges.count < BATCH) {
            scanSlice(array);
        }
        markEdges();
        if (stack.size() >= WORTH_SHARING && crew.isHungry()) {
            crew.offer(stack.split());
        }
        if (steps >= STEPS_PER_BREATH) {
            breathe();
        }
    }

    private void scan(Object object, int id) {
        Tally tally = tallies.get(object.getClass());
        if (tally == null) {
            tally = meetClass(object, id);
        }
        long bytes = tally.fixedBytes;
        if (tally.kind == ClassPlan.Kind.PLAIN) {
            followFields(object, id, tally.referenceOffsets);
        } else if (tally.kind == ClassPlan.Kind.PRIMITIVE_ARRAY || tally.kind == ClassPlan.Kind.OBJECT_ARRAY) {
            int length = VariableSizes.length(object);
            bytes = VariableSizes.arrayBytes(tally.fixedBytes, tally.plan.elementBytes(), length);
            if (tally.kind == ClassPlan.Kind.OBJECT_ARRAY) {
                scanArray((Object[]) object, id);
            }
        } else {
            bytes = specials.scan(object, id, tally.plan);
            if (bytes == SpecialObjects.LEFT_OUT) {
                return;
            }
        }
        tally.instances++;
        tally.bytes += bytes;
        unreportedBytes += bytes;
        if (sink != null) {
            sink.object(id, object, tally.plan.walked(), bytes);
        }
    }

    private Tally meetClass(Object instance, int id) {
        Tally tally = tallies.add(attempt.plans.of(instance));
        if (tally.kind != ClassPlan.Kind.LEFT_OUT) {
            follow(id, Link.CLASS.label(), tally.type);
            if (sink == null) {
                // Asking for the name has just stored it in the mirror, which may have been scanned already.
                follow(id, 0, tally.plan.walked().name());
            }
        }
        return tally;
    }

    private void scanArray(@Nullable Object[] elements, int id) {
        if (elements.length <= Work.LongArray.SLICE) {
            followElements(elements, id, 0, elements.length);
        } else {
            array = new Work.LongArray(elements, id);
            crew.offer(array);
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
        for (int i = start; i < end; i++) {
            follow(id, i, elements[i]);
        }
        steps += end - start;
    }

    private void markEdges() {
        Edges batch = edges;
        if (batch.count == 0) {
            urgent = 0;
            chainLength = 0;
            return;
        }
        marks.locate(batch);
        if (sink == null) {
            marks.claim(batch);
        } else {
            synchronized (attempt.marks) {
                marks.claim(batch);
                sink.edges(batch.count, batch.from, batch.labels, batch.to);
            }
        }
        if (stack.size() + batch.count > MarkStack.CAPACITY) {
            crew.offer(stack.split());
        }
        int newborns = 0;
        for (int i = 0; i < batch.count; i++) {
            if (batch.verdicts[i] == Edges.FRESH) {
                stack.push(batch.target(i), batch.to[i]);
            } else if (batch.verdicts[i] == Edges.NEWBORN) {
                newborns++;
            }
        }
        urgent = newborns == 0 ? 0 : pushNewborns(batch);
        chainLength = urgent == 0 ? 0 : chainLength + 1;
        batch.clear();
    }

    /**
     * Puts objects that were allocated during the walk on top, for the next round to take alone. One may be a node of a
     * queue that the host drains without unlinking, and whoever holds such a node holds all that follow it. So they do not
     * wait on the stack, get no handle if they may be such a node, and are not followed for ever.
     */
    private int pushNewborns(Edges batch) {
        int before = stack.size();
        for (int i = 0; i < batch.count; i++) {
            if (batch.verdicts[i] != Edges.NEWBORN) {
                continue;
            }
            Object object = batch.target(i);
            Tally tally = tallies.get(object.getClass());
            ClassPlan plan = tally != null ? tally.plan : attempt.plans.of(object);
            if (!plan.mayBeChainLink(object)) {
                marks.keep(object, batch.to[i]);
            } else if (chainLength >= LONGEST_NEWBORN_CHAIN) {
                attempt.doubt("The host made instances of " + plan.walked().name()
                        + " as fast as they were counted, so their number is uncertain.");
                continue;
            }
            stack.push(object, batch.to[i]);
        }
        return stack.size() - before;
    }

    private void breathe() {
        steps = 0;
        long events = attempt.checkpoint(unreportedBytes);
        unreportedBytes = 0;
        if (events != gcEvents) {
            gcEvents = events;
            edges.rejuvenate();
            stack.rejuvenate();
        }
    }
}
