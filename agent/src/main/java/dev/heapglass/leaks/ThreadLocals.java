package dev.heapglass.leaks;

import dev.heapglass.graph.Classes;
import dev.heapglass.graph.Graph;
import dev.heapglass.jdk.JdkField;
import dev.heapglass.memory.Bits;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.HashIndex;
import dev.heapglass.retention.Analysis;
import dev.heapglass.retention.Names;
import java.util.HashMap;
import java.util.Map;

/** The entries of all threads' maps of thread-locals, summed by value and by thread. Bytes are what entries retain. */
public final class ThreadLocals {

    /** From an entry to its table, its map, on JDK 25 perhaps an object of further fields, and its thread. */
    private static final int STEPS_TO_THREAD = 4;

    private final Analysis analysis;
    private final Graph graph;
    private final Group total = new Group();
    private final Map<Kind, Group> byKind = new HashMap<>();
    private final Map<Integer, Group> byThread = new HashMap<>();

    /** Keys at one place have one name, so naming waits until the few places are known. */
    private final Map<Long, Group> byPlaceAndType = new HashMap<>();

    /**
     * The entries of one thread-local whose values are of one class.
     *
     * @param name the field that holds the key, or {@link Names#STALE}
     * @param valueClass as source code names it, or {@code null}
     */
    public record Kind(String name, String valueClass) {}

    /**
     * The totals of some entries.
     *
     * @param reachKey the entries whose value reaches their key
     * @param heldByValue those whose key is held through one of its own values
     */
    public record Totals(long entries, long bytes, long stale, long staleBytes, long reachKey, long heldByValue) {
        Totals plus(Totals other) {
            return new Totals(
                    entries + other.entries,
                    bytes + other.bytes,
                    stale + other.stale,
                    staleBytes + other.staleBytes,
                    reachKey + other.reachKey,
                    heldByValue + other.heldByValue);
        }
    }

    /** An entry. {@code value} is 0 for null, and {@code thread} for any but a platform thread. */
    public record Entry(int object, int value, int thread, long bytes) {}

    /** Some entries, and the one that retains most. */
    public static final class Group {
        private Totals totals = new Totals(0, 0, 0, 0, 0, 0);
        private Entry largest = new Entry(0, 0, 0, -1);

        public Totals totals() {
            return totals;
        }

        public Entry largest() {
            return largest;
        }

        private void add(Totals more, Entry entry) {
            totals = totals.plus(more);
            largest = entry.bytes > largest.bytes ? entry : largest;
        }
    }

    public ThreadLocals(Analysis analysis) {
        this.analysis = analysis;
        graph = analysis.graph();
        boolean[] isEntry = graph.classes().extending(JdkField.THREAD_LOCAL_VALUE.declarer());
        long valueOffset = JdkField.THREAD_LOCAL_VALUE.offset();
        try (Columns scratch = graph.newColumns()) {
            HashIndex valueByEntry = new HashIndex(scratch);
            Bits values = new Bits(scratch, graph.size());
            graph.edges().forEach((from, label, to) -> {
                if (label == valueOffset && isEntry[graph.type(from)]) {
                    valueByEntry.add(from, to);
                    values.add(to);
                }
            });
            OwnKeys ownKeys = new OwnKeys(analysis, values, scratch);
            graph.forEachInstance(isEntry, entry -> add(entry, valueByEntry.find(entry), ownKeys));
        }
        for (Group group : byPlaceAndType.values()) {
            byKind.computeIfAbsent(kindOf(group.largest), unused -> new Group()).add(group.totals, group.largest);
        }
    }

    public Totals total() {
        return total.totals;
    }

    public Map<Kind, Group> byKind() {
        return byKind;
    }

    /** Virtual threads, of which there may be millions, share the key 0. */
    public Map<Integer, Group> byThread() {
        return byThread;
    }

    public Kind kindOf(Entry entry) {
        return new Kind(
                analysis.names().threadLocalName(entry.object),
                entry.value == 0
                        ? "null"
                        : Names.typeName(graph.classOf(entry.value).name()));
    }

    private void add(int object, int value, OwnKeys ownKeys) {
        if (value != 0 && graph.type(value) == Classes.NO_TYPE) {
            return; // The agent's own.
        }
        int key = analysis.names().threadLocalKey(object);
        long bytes = analysis.dominators().retainedBytes(object);
        boolean heldByValue = key != 0 && ownKeys.isHeldByOwnValue(key);
        boolean reachesKey = key != 0 && value != 0 && ownKeys.reaches(value, key);
        Totals one =
                new Totals(1, bytes, key == 0 ? 1 : 0, key == 0 ? bytes : 0, reachesKey ? 1 : 0, heldByValue ? 1 : 0);
        Entry entry = new Entry(object, value, threadOf(object), bytes);
        long placeAndType = (long) analysis.places().of(key) << 32 | graph.type(value);
        total.add(one, entry);
        byPlaceAndType.computeIfAbsent(placeAndType, unused -> new Group()).add(one, entry);
        byThread.computeIfAbsent(entry.thread, unused -> new Group()).add(one, entry);
    }

    private int threadOf(int entry) {
        int at = entry;
        for (int step = 0; step < STEPS_TO_THREAD && graph.threadName(at) == null; step++) {
            at = analysis.paths().holder(at);
        }
        return graph.threadName(at) == null ? 0 : at;
    }
}
