package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.netbeans.lib.profiler.heap.Heap;
import org.netbeans.lib.profiler.heap.Instance;
import org.netbeans.lib.profiler.heap.ObjectArrayInstance;
import org.netbeans.lib.profiler.heap.PrimitiveArrayInstance;

/**
 * Our retained sizes beside those of the NetBeans heap library, for every object of an H2 server. The library guesses
 * shallow sizes, so its retained sets are weighed again with the sizes that jmap reports.
 */
class RetainedSizesIT {
    /** A dump also sees the frames inside a blocking call, which may share a few small objects. */
    private static final long FRAME_BYTES = 512;

    private static final Map<String, Integer> ELEMENT_BYTES =
            Map.of("boolean[]", 1, "byte[]", 1, "char[]", 2, "short[]", 2, "long[]", 8, "double[]", 8);

    @Test
    void retainedSizesAgreeWithThoseInADump() throws IOException, ReflectiveOperationException {
        try (Host host = Services.h2(1000).flags("-Xmx128m").start()) {
            host.await("ready");
            Rows sizes = host.jmapLive();
            Map<String, List<Long>> theirs;
            try (Dump dump = Dump.of(host)) {
                theirs = retainedByClass(dump.heap(), sizes);
            }

            List<String> differences = new ArrayList<>();
            long compared = 0;
            for (Map.Entry<String, List<Long>> entry : theirs.entrySet()) {
                List<Long> ours = ourSizes(host, entry.getKey());
                List<Long> expected = entry.getValue().stream()
                        .sorted(Comparator.reverseOrder())
                        .toList();
                assertThat(ours).as(entry.getKey()).hasSameSizeAs(expected);
                for (int i = 0; i < ours.size(); i++, compared++) {
                    assertThat(ours.get(i)).as(entry.getKey()).isCloseTo(expected.get(i), within(FRAME_BYTES));
                    if (!ours.get(i).equals(expected.get(i))) {
                        differences.add(entry.getKey() + ": " + ours.get(i) + " but " + expected.get(i));
                    }
                }
            }

            System.out.printf("%,d objects of %d classes; these differ: %s%n", compared, theirs.size(), differences);
            assertThat(compared).isGreaterThan(5000);
            assertThat(differences).hasSizeLessThan(5);
        }
    }

    private static List<Long> ourSizes(Host host, String className) {
        JsonNode reply = host.json("/dominators?top=10000&class=" + Client.encode(className));
        return reply.get("objects")
                .valueStream()
                .filter(row -> !row.get("heldBy").asText().contains("<referent>"))
                .map(row -> row.get("retainedBytes").asLong())
                .toList();
    }

    private static Map<String, List<Long>> retainedByClass(Heap heap, Rows sizes) throws ReflectiveOperationException {
        heap.getBiggestObjectsByRetainedSize(1);
        Object tree = Dump.field(heap, "domTree").get(heap);
        Method dominatorOf = tree.getClass().getDeclaredMethod("getIdomId", long.class);
        dominatorOf.setAccessible(true);

        List<Instance> instances = new ArrayList<>();
        for (Iterator<?> all = heap.getAllInstancesIterator(); all.hasNext(); ) {
            instances.add((Instance) all.next());
        }
        Map<Long, long[]> guessedAndReal = new HashMap<>();
        for (Instance instance : instances) {
            long real = realBytes(instance, sizes);
            for (long id = instance.getInstanceId(); id != 0; id = (long) dominatorOf.invoke(tree, id)) {
                long[] sums = guessedAndReal.computeIfAbsent(id, unused -> new long[2]);
                sums[0] += instance.getSize();
                sums[1] += real;
            }
        }
        Map<String, List<Long>> byClass = new TreeMap<>();
        for (Instance instance : instances) {
            String name = instance.getJavaClass().getName();
            // The library gives no size for what only a soft or weak reference holds.
            if (instance.getRetainedSize() > 0
                    && name.startsWith("org.h2.")
                    && !name.endsWith("[]")
                    && !name.contains("$$Lambda")) {
                long[] sums = guessedAndReal.get(instance.getInstanceId());
                assertThat(sums[0])
                        .as("the library's own figure for a %s", name)
                        .isEqualTo(instance.getRetainedSize());
                byClass.computeIfAbsent(name, unused -> new ArrayList<>()).add(sums[1]);
            }
        }
        return byClass;
    }

    /** With compressed references and 8-byte alignment. */
    private static long realBytes(Instance instance, Rows sizes) {
        String name = instance.getJavaClass().getName();
        long length = instance instanceof PrimitiveArrayInstance array
                ? array.getLength()
                : instance instanceof ObjectArrayInstance array ? array.getLength() : -1;
        if (length >= 0) {
            return (16 + length * ELEMENT_BYTES.getOrDefault(name, 4) + 7) / 8 * 8;
        }
        Rows.Count row = sizes.of(name.replace("+0x", "/0x"));
        return row.instances() == 0 ? 0 : row.bytes() / row.instances();
    }
}
