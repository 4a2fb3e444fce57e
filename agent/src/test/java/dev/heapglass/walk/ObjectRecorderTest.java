package dev.heapglass.walk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.heapglass.base.Budgets;
import dev.heapglass.base.MemoryBudget;
import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
import dev.heapglass.handles.Stores;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectRecorderTest {
    private final MemoryBudget budget = Budgets.ample();
    private final HandleStore store = Stores.reservingThrough(budget::takeHeap);
    private final ObjectRecorder recorder = new ObjectRecorder(budget, store);
    private final Handle<Object[]> slot = store.newArray(1);

    private int allocate(Object object) {
        slot.value()[0] = object;
        return recorder.allocate(slot, 0);
    }

    private int find(Object object) {
        slot.value()[0] = object;
        return recorder.find(slot, 0, System.identityHashCode(object));
    }

    private int maybeFind(Object object) {
        slot.value()[0] = object;
        return recorder.maybeFind(slot, 0, System.identityHashCode(object));
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void behavesAsAListAndAnIdentityMapWhileObjectsMove(int seed) {
        Random random = new Random(seed);
        // Equal lists, so that only identity tells them apart.
        List<Object> pool = new ArrayList<>(
                Stream.generate(ArrayList::new).limit(10L << (2 * seed)).toList());
        pool.add(null);
        List<Object> entries = new ArrayList<>();
        IdentityHashMap<Object, Integer> findable = new IdentityHashMap<>();
        findable.put(null, 0);
        for (int step = 0; step < 30_000; step++) {
            Object object = pool.get(random.nextInt(pool.size()));
            switch (random.nextInt(3)) {
                case 0 -> {
                    entries.add(object);
                    assertThat(allocate(object)).isEqualTo(entries.size());
                }
                case 1 -> {
                    if (findable.putIfAbsent(object, entries.size() + 1) == null) {
                        entries.add(object);
                    }
                    assertThat(find(object)).isEqualTo(findable.get(object));
                }
                default ->
                    assertThat(maybeFind(object)).isEqualTo(findable.getOrDefault(object, ObjectRecorder.ABSENT));
            }
            if (step == 15_000) {
                System.gc();
            }
        }
        assertThat(recorder.at(0)).isNull();
        assertThat(recorder.freeze()).isEqualTo(entries.size());
        int skip = random.nextInt(entries.size());
        Object[] copy = new Object[entries.size() - skip];
        recorder.copyTo(store.weakly(() -> copy), skip + 1, copy.length);
        for (int i = 0; i < copy.length; i++) {
            assertThat(copy[i]).isSameAs(entries.get(skip + i)).isSameAs(recorder.at(skip + i + 1));
        }
    }

    @Test
    void objectsWithOneIdentityHashGetTheirOwnIndexes() {
        Map<Integer, Object> byHash = new HashMap<>();
        Object second;
        Object first;
        do {
            second = new Object();
            first = byHash.put(System.identityHashCode(second), second);
        } while (first == null);
        assertThat(find(first)).isEqualTo(1);
        assertThat(maybeFind(second)).isEqualTo(ObjectRecorder.ABSENT);
        assertThat(find(second)).isEqualTo(2);
        assertThat(find(first)).isEqualTo(1);
    }

    @Test
    void itIsCopiedOnlyOnceFrozenAndThenTakesNoMore() {
        allocate("entry");
        assertThatIllegalStateException().isThrownBy(() -> recorder.copyTo(slot, 1, 1));
        recorder.freeze();
        assertThatIllegalStateException().isThrownBy(() -> allocate("more"));
        assertThatIllegalStateException().isThrownBy(() -> find("entry"));
    }

    @Test
    void closingGivesAllMemoryBack() {
        long before = budget.nativeBytesLeft();
        Stream.generate(Object::new).limit(50_000).forEach(this::find);
        assertThat(budget.nativeBytesLeft()).isLessThan(before);
        recorder.close();
        assertThat(budget.nativeBytesLeft()).isEqualTo(before);
    }
}
