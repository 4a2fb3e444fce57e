package dev.heapglass.refs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heapglass.handles.HandleStore;
import dev.heapglass.handles.Stores;
import dev.heapglass.jdk.ReferenceFields;
import dev.heapglass.refs.ThreadDiscoverer.Mode;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** The phases, on graphs of arrays and references that the test keeps alive itself. Real GCs judge them in forked JVMs. */
class ReferenceProcessorTest {
    private static final SoftPolicy KEEP = new SoftPolicy(SoftPolicy.Name.LRU_MAX, 1, Long.MAX_VALUE, 0);
    private static final SoftPolicy CLEAR = new SoftPolicy(SoftPolicy.Name.ALWAYS_CLEAR, 0, 0, 0);

    private final List<Object> all = new ArrayList<>();

    /** Marks in a seeded order, and hands each reference to any of three discoverers. */
    private static final class Marker implements Marking {
        final Set<Object> marked = Collections.newSetFromMap(new IdentityHashMap<>());
        final List<Object> queue = new ArrayList<>();
        final List<ReferenceProcessing.Discoverer> discoverers = new ArrayList<>();
        final Random random;
        final HandleStore store;
        int drains;

        Marker(ReferenceProcessing processing, Object root, long seed, LongConsumer reserveHeap) {
            random = new Random(seed);
            store = Stores.reservingThrough(reserveHeap);
            for (int i = 0; i < 3; i++) {
                discoverers.add(processing.newDiscoverer(store));
            }
            queue.add(root);
            drain(Reachability.STRONG);
            processing.process(this);
        }

        @Override
        public boolean isMarked(Object object) {
            return marked.contains(object);
        }

        @Override
        public Predicate<Object> markedSoFar() {
            return Set.copyOf(marked)::contains;
        }

        @Override
        public void keepAlive(Reference<?> reference, Object referent) {
            queue.add(referent);
        }

        @Override
        public Traced drain(Reachability hold) {
            drains++;
            int before = marked.size();
            while (!queue.isEmpty()) {
                Collections.swap(queue, random.nextInt(queue.size()), queue.size() - 1);
                Object object = queue.remove(queue.size() - 1);
                if (object == null || !marked.add(object)) {
                    continue;
                }
                if (object instanceof Reference<?> reference) {
                    queue.add(discoverers.get(random.nextInt(3)).discover(reference));
                } else {
                    Collections.addAll(queue, (Object[]) object);
                }
            }
            return new Traced(marked.size() - before, 0);
        }
    }

    private record Run(Map<Reference<?>, String> verdicts, Set<Object> live, Map<WeakRetention, Marking.Traced> held) {}

    private static GcModel gc(SoftPolicy policy, boolean jdk7, boolean registersReferences) {
        return new GcModel(
                new Discovery(policy, false, jdk7), YoungGeneration.wholeHeap(), null, false, registersReferences);
    }

    private static Run run(GcModel gc, Object root, long seed) {
        IdentityHashMap<Reference<?>, String> verdicts = new IdentityHashMap<>();
        ReferenceProcessor processor = new ReferenceProcessor(
                gc,
                Mode.MARKING,
                reserve -> (reference, kind, type, rule, outcome) -> assertThat(
                                verdicts.put(reference, rule + " " + outcome))
                        .as("an earlier verdict")
                        .isNull());
        Marker marker = new Marker(processor, root, seed, bytes -> {});
        Set<Object> live = Set.copyOf(marker.marked);
        processor.measureDead(marker);
        return new Run(Map.copyOf(verdicts), live, processor.held());
    }

    private <T> T keep(T object) {
        all.add(object);
        return object;
    }

    private Object[] node(Object... children) {
        return keep(children);
    }

    private Object randomGraph(Random random) {
        List<Object[]> nodes = new ArrayList<>();
        List<Object> targets = new ArrayList<>();
        for (int i = 0; i < 600; i++) {
            Object[] node = node(null, null, null);
            nodes.add(node);
            targets.add(node);
            Object referent = targets.get(random.nextInt(targets.size()));
            targets.add(keep(
                    switch (random.nextInt(4)) {
                        case 0 -> new WeakReference<>(referent);
                        case 1 -> new PhantomReference<>(referent, null);
                        default -> new SoftReference<>(referent);
                    }));
        }
        for (Object[] node : nodes) {
            for (int slot = random.nextInt(4); slot < node.length; slot++) {
                node[slot] = targets.get(random.nextInt(targets.size()));
            }
        }
        return node(targets.subList(1100, 1200).toArray());
    }

    @Test
    void noRuleDependsOnTheOrderOfTheWalkAndACensusKeepsTheSameObjects() {
        for (long seed = 0; seed < 30; seed++) {
            Object root = randomGraph(new Random(seed));
            GcModel gc = gc(seed % 3 == 0 ? CLEAR : KEEP, false, true);
            Run first = run(gc, root, 1);
            assertThat(first.verdicts().values()).contains("DISCOVERED CLEARED", "REFERENT_ALIVE KEPT");
            assertThat(run(gc, root, 2).equals(first)).as("seed %d", seed).isTrue();
            for (Mode mode : List.of(Mode.MARKING, Mode.MARKING_THROUGH)) {
                Marker census = new Marker(new ReferenceProcessor(gc, mode, null), root, 3, bytes -> {});
                assertThat(first.live().equals(census.marked))
                        .as("seed %d", seed)
                        .isTrue();
            }
        }
    }

    @Test
    void whatIsFreedCountsOnceUnderTheStrongestReferenceToIt() {
        Object shared = node();
        Object root = node(
                keep(new PhantomReference<>(node(shared, node(), node()), null)),
                keep(new WeakReference<>(node(shared))),
                keep(new SoftReference<>(node(shared, keep(new WeakReference<>(node()))))));
        assertThat(run(gc(CLEAR, false, true), root, 0).held())
                .isEqualTo(Map.of(
                        WeakRetention.SOFT_CLEARED, new Marking.Traced(3, 0),
                        WeakRetention.WEAK_CLEARED, new Marking.Traced(2, 0),
                        WeakRetention.PHANTOM_CLEARED, new Marking.Traced(3, 0)));
    }

    @Test
    void jdk7KeepsAPhantomReferentWithAllThatItHolds() {
        Object leaf = node();
        Reference<?> inner = keep(new WeakReference<>(leaf));
        Reference<?> phantom = keep(new PhantomReference<>(node(inner), null));
        Run jdk7 = run(gc(KEEP, true, true), phantom, 0);
        assertThat(jdk7.verdicts()).isEqualTo(Map.of(phantom, "DISCOVERED KEPT", inner, "DISCOVERY_OFF KEPT"));
        assertThat(jdk7.live()).contains(leaf);
        assertThat(run(gc(KEEP, false, true), phantom, 0).verdicts()).isEqualTo(Map.of(phantom, "DISCOVERED CLEARED"));
    }

    @Test
    void withoutRegisterReferencesEveryReferenceIsStrong() {
        Reference<?> weak = keep(new WeakReference<>(node()));
        assertThat(run(gc(KEEP, false, false), weak, 0).verdicts()).isEqualTo(Map.of(weak, "DISCOVERY_OFF KEPT"));
    }

    @Test
    void aLongChainOfSoftReferencesTakesFewDrains() {
        Object chain = node();
        for (int i = 0; i < 10_000; i++) {
            chain = keep(new SoftReference<>(chain));
        }
        ReferenceProcessor processor =
                new ReferenceProcessor(gc(KEEP, false, true), Mode.MARKING, reserve -> (r, k, t, u, o) -> {});
        Marker marker = new Marker(processor, chain, 0, bytes -> {});
        assertThat(marker.marked).hasSize(10_001);
        assertThat(marker.drains).isLessThan(20);
    }

    @Test
    void aCensusTakesNoHeapForSoftWeakOrPhantomReferences() {
        Object root = node(
                keep(new SoftReference<>(node())),
                keep(new WeakReference<>(node())),
                keep(new PhantomReference<>(node(), null)));
        AtomicLong reserved = new AtomicLong();
        Marker marker = new Marker(FullGc.inAnyOrder(false), root, 0, reserved::addAndGet);
        assertThat(marker.marked).hasSize(5);
        assertThat(reserved).hasValue(0);
    }

    @Test
    void aReferentIsReadWithoutTheSubclassOrItsTimestamp() {
        Object referent = node();
        SoftReference<Object> soft = new SoftReference<>(referent) {
            @Override
            public Object get() {
                throw new AssertionError("the host's code ran");
            }
        };
        long made = ReferenceFields.timestamp(soft);
        while (ReferenceFields.softClock() == made) {
            System.gc();
        }
        assertThat(ReferenceFields.referent(soft)).isSameAs(referent);
        assertThat(ReferenceFields.timestamp(soft)).isEqualTo(made);
    }
}
