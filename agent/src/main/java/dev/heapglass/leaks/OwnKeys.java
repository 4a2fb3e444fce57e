package dev.heapglass.leaks;

import dev.heapglass.graph.Classes;
import dev.heapglass.graph.Graph;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.memory.Bits;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.HashIndex;
import dev.heapglass.retention.Analysis;
import dev.heapglass.retention.ShortestPaths;
import dev.heapglass.walk.Link;

/**
 * Which thread-local values reach their own key. An entry holds its key weakly and its value strongly, so such an entry
 * never goes stale. A value is seen to reach a key if it is on the best path of any of the key's referrers.
 */
final class OwnKeys {
    /** Values seldom hold other values. */
    private static final int MAX_NESTING = 8;

    private final Analysis analysis;
    private final Graph graph;
    private final ShortestPaths paths;
    private final AlongPaths nearestValue;
    private final HashIndex keysByValue;

    OwnKeys(Analysis analysis, Bits values, Columns scratch) {
        this.analysis = analysis;
        graph = analysis.graph();
        paths = analysis.paths();
        nearestValue =
                new AlongPaths(graph, scratch, paths::holder, (above, object) -> values.has(object) ? object : above);
        keysByValue = new HashIndex(scratch);
        boolean[] isKey = graph.classes().extending(ThreadLocal.class);
        graph.edges().forEach((from, label, to) -> {
            if (isKey[graph.type(to)] && label != Link.REFERENT.label()) {
                int value = nearestValue.of(from);
                for (int depth = 0; value != 0 && depth < MAX_NESTING; depth++, value = above(value)) {
                    if (!refersTo(value, to)) {
                        keysByValue.add(pair(value, to), value);
                    }
                }
            }
        });
    }

    boolean reaches(int value, int key) {
        return value == key || refersTo(value, key) || sharesLoader(value, key);
    }

    /** Whether the best path of {@code key} runs through one of its own entries, so that it may have no other holder. */
    boolean isHeldByOwnValue(int key) {
        int value = nearestValue.of(key);
        for (int depth = 0; value != 0 && depth < MAX_NESTING; depth++, value = above(value)) {
            if (analysis.names().threadLocalKey(paths.holder(value)) == key) {
                return true;
            }
        }
        return false;
    }

    private boolean refersTo(int value, int key) {
        return keysByValue.find(pair(value, key), found -> found == value) != 0;
    }

    /** A hash of both ids. Two pairs with one value have the same hash only if they have the same key. */
    private static int pair(int value, int key) {
        return value * 0x01000193 + key;
    }

    private int above(int value) {
        return nearestValue.of(paths.holder(value));
    }

    /** The way by class, loader and static field, which matters only for a loader that could die. */
    @SuppressWarnings("ReferenceEquality") // A host's equals must not run.
    private boolean sharesLoader(int value, int key) {
        Classes classes = graph.classes();
        Class<?> valueClass = classes.classOf(graph.type(value));
        if (valueClass == null || JdkClasses.isPermanent(valueClass.getClassLoader())) {
            return false;
        }
        Class<?> keyHolder = classes.mirroredBy(paths.holder(key));
        return keyHolder != null && keyHolder.getClassLoader() == valueClass.getClassLoader();
    }
}
