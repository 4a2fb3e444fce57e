package dev.heapglass.retention;

import static dev.heapglass.graph.Graph.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heapglass.refs.Reachability;
import dev.heapglass.walk.Link;
import dev.heapglass.walk.RootKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AnalysisTest {
    private static final int FIELD = 16;
    private static final Object PLAIN = new Object();
    private static final List<Object> SAMPLES = List.of(PLAIN, "", 1, 1L, 1.0);

    /** A random graph beside a plain list of all its edges, those from objects to their classes included. */
    private static final class RandomGraph {
        final BuiltGraph built = new BuiltGraph();
        final List<List<Integer>> successors = new ArrayList<>(List.of(new ArrayList<>()));
        final List<Long> bytes = new ArrayList<>(List.of(0L));

        RandomGraph(int seed, boolean withClasses) {
            Random random = new Random(seed);
            // Now and then one that spans several blocks.
            int size = seed % 400 == 0 ? 4200 : 2 + random.nextInt(random.nextBoolean() ? 12 : 120);
            int reach = 1 + random.nextInt(random.nextBoolean() ? 3 : size);
            double extraEdges = random.nextDouble() * (random.nextBoolean() ? 0.3 : 2);
            List<Object> samples = new ArrayList<>(List.of(PLAIN));
            int[] mirrors = new int[SAMPLES.size()];
            for (int id = 1; id < size; id++) {
                int kind = random.nextInt(SAMPLES.size());
                boolean mirror = withClasses && mirrors[kind] == 0 && random.nextInt(8) == 0;
                samples.add(mirror ? SAMPLES.get(kind).getClass() : SAMPLES.get(kind));
                mirrors[kind] = mirror ? id : mirrors[kind];
                int parent = Math.max(0, id - 1 - random.nextInt(reach));
                bytes.add(8L * (2 + random.nextInt(random.nextInt(20) == 0 ? 100_000 : 10)));
                successors.add(new ArrayList<>());
                successors.get(parent).add(built.add(parent, label(parent), samples.get(id), bytes.get(id)));
                for (double left = extraEdges; random.nextDouble() < left; left--) {
                    int from = random.nextInt(id + 1);
                    int to = 1 + random.nextInt(id);
                    built.edge(from, label(from), to);
                    successors.get(from).add(to);
                }
            }
            for (int id = 1; id < size; id++) {
                int kind = SAMPLES.indexOf(samples.get(id));
                if (kind >= 0 && mirrors[kind] != 0) {
                    successors.get(id).add(mirrors[kind]);
                }
            }
        }

        private static int label(int from) {
            return from == ROOT ? RootKind.VM.label() : FIELD;
        }

        /** Distances from the root with {@code removed} taken out; -1 for what is then unreachable. */
        int[] distancesWithout(int removed) {
            int[] distances = new int[successors.size()];
            Arrays.fill(distances, 1, distances.length, -1);
            Deque<Integer> queue = new ArrayDeque<>(List.of(ROOT));
            while (!queue.isEmpty()) {
                int from = queue.remove();
                for (int to : successors.get(from)) {
                    if (to != removed && distances[to] < 0) {
                        distances[to] = distances[from] + 1;
                        queue.add(to);
                    }
                }
            }
            return distances;
        }
    }

    @Test
    void dominatorsAndRetainedSizesEqualBruteForce() {
        for (int seed = 0; seed < 1500; seed++) {
            RandomGraph graph = new RandomGraph(seed, seed % 3 == 0);
            int size = graph.successors.size();
            long[] retained = new long[size];
            int[] dominators = new int[size];
            for (int removed = 1; removed < size; removed++) {
                int[] distances = graph.distancesWithout(removed);
                for (int id = 1; id < size; id++) {
                    if (distances[id] < 0) {
                        retained[removed] += graph.bytes.get(id);
                        // Dominators lie on the first path, where ids ascend: the last one found is the nearest.
                        dominators[id] = id == removed ? dominators[id] : removed;
                    }
                }
                retained[ROOT] += graph.bytes.get(removed);
            }
            try (Analysis analysis = graph.built.analyse()) {
                Dominators ours = analysis.dominators();
                assertThat(IntStream.range(0, size).map(ours::of).toArray())
                        .as("dominators, seed %d", seed)
                        .isEqualTo(dominators);
                assertThat(IntStream.range(0, size)
                                .mapToLong(ours::retainedBytes)
                                .toArray())
                        .as("retained sizes, seed %d", seed)
                        .isEqualTo(retained);
                List<Integer> children = new ArrayList<>();
                ours.forEachChild(1, children::add);
                assertThat(children.stream().sorted().toList())
                        .as("children, seed %d", seed)
                        .isEqualTo(IntStream.range(0, size)
                                .filter(id -> dominators[id] == 1)
                                .boxed()
                                .toList());
            }
        }
    }

    @Test
    void pathsAreAsShortAsABreadthFirstSearchFindsAndPlacesHoldEveryByte() {
        for (int seed = 0; seed < 500; seed++) {
            RandomGraph graph = new RandomGraph(seed, false);
            int[] distances = graph.distancesWithout(-1);
            try (Analysis analysis = graph.built.analyse()) {
                for (int id = 1; id < distances.length; id++) {
                    int holder = analysis.paths().holder(id);
                    assertThat(graph.successors.get(holder)).as("seed %d", seed).contains(id);
                    assertThat(analysis.places().of(id)).as("seed %d", seed).isNotEqualTo(Places.TOP);
                    assertThat(distances[holder] + 1).as("seed %d", seed).isEqualTo(distances[id]);
                }
                Path path = analysis.holders().pathOf(distances.length - 1);
                assertThat(path.last().object()).isEqualTo(distances.length - 1);
                assertThat(path.steps()).noneMatch(step -> step.object() == ROOT);
                assertThat(analysis.places().heldBytes(Places.TOP))
                        .as("seed %d", seed)
                        .isEqualTo(analysis.dominators().retainedBytes(ROOT));
            }
        }
    }

    @Test
    void framesAndSoftlyHeldObjectsShareAnObjectButPathsShunThem() {
        BuiltGraph graph = new BuiltGraph();
        int thread = graph.add(ROOT, RootKind.THREAD.label(), PLAIN, 16);
        int reference = graph.add(ROOT, RootKind.VM.label(), PLAIN, 16);
        int holder = graph.add(graph.add(ROOT, RootKind.VM.label(), PLAIN, 16), FIELD, PLAIN, 16);
        int alsoSoft = graph.add(holder, FIELD, PLAIN, 16);
        int alsoLocal = graph.add(holder, FIELD, PLAIN, 16);
        int alsoCached = graph.add(holder, FIELD, PLAIN, 16);
        graph.hold(Reachability.STACK);
        graph.edge(thread, Link.LOCAL.label(), alsoLocal);
        graph.hold(Reachability.SOFT);
        graph.edge(reference, Link.REFERENT.label(), alsoSoft);
        graph.edge(graph.add(reference, Link.REFERENT.label(), PLAIN, 16), FIELD, alsoCached);
        try (Analysis analysis = graph.analyse()) {
            assertThat(analysis.dominators().of(alsoSoft)).isEqualTo(holder);
            assertThat(analysis.dominators().of(alsoLocal)).isEqualTo(ROOT);
            assertThat(analysis.dominators().of(alsoCached)).isEqualTo(ROOT);
            assertThat(analysis.paths().holder(alsoCached)).isEqualTo(holder);
            assertThat(analysis.paths().holder(alsoSoft)).isEqualTo(holder);
            assertThat(analysis.paths().holder(alsoLocal)).isEqualTo(holder);
        }
    }

    @Test
    void aTieBetweenPathsIsBrokenAlikeWhateverTheOrderOfTheWalk() {
        assertThat(holderAmong(String.class, Long.class)).isEqualTo(holderAmong(Long.class, String.class));
    }

    private static String holderAmong(Class<?> first, Class<?> second) {
        BuiltGraph graph = new BuiltGraph();
        int one = graph.add(graph.add(ROOT, RootKind.CLASS.label(), first, 16), FIELD, PLAIN, 16);
        int other = graph.add(graph.add(ROOT, RootKind.CLASS.label(), second, 16), FIELD, PLAIN, 16);
        int shared = graph.add(one, FIELD, PLAIN, 16);
        graph.edge(other, FIELD, shared);
        try (Analysis analysis = graph.analyse()) {
            return analysis.holders().pathOf(shared).steps().get(0).description();
        }
    }

    @Test
    void retainedSizesPass32Gigabytes() {
        BuiltGraph graph = new BuiltGraph();
        int holder = graph.add(ROOT, RootKind.VM.label(), PLAIN, 16);
        for (int i = 0; i < 10; i++) {
            graph.add(holder, FIELD, new long[0], 16L << 30);
        }
        try (Analysis analysis = graph.analyse()) {
            assertThat(analysis.dominators().retainedBytes(holder)).isEqualTo((160L << 30) + 16);
            assertThat(analysis.places().heldBytes(Places.TOP)).isEqualTo((160L << 30) + 16);
        }
    }

    /** Each item is held by its own link of a chain and by the chain's end: plain Semi-NCA takes quadratic time. */
    @Test
    void aLongChainWithItemsAtBothEndsIsFoldedAndGivesAllMemoryBack() {
        int length = 300_000;
        BuiltGraph graph = new BuiltGraph();
        int end = graph.add(ROOT, RootKind.VM.label(), PLAIN, 16);
        for (int i = 1; i < length; i++) {
            end = graph.add(end, FIELD, PLAIN, 16);
        }
        for (int link = 1; link <= length; link++) {
            graph.edge(link, FIELD + 4, graph.add(end, FIELD + 8, "", 24));
        }
        try (Analysis analysis = graph.analyse()) {
            assertThat(analysis.dominators().of(length + 1234)).isEqualTo(1234);
            assertThat(analysis.places().size()).isLessThan(10);
            assertThat(analysis.holders().pathOf(end).steps())
                    .extracting(Step::repeats)
                    .containsExactly(false, true);
        }
        assertThat(graph.budget.nativeBytesLeft()).isEqualTo(graph.unspentBytes);
    }
}
