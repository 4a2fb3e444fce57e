package dev.heapglass.graph;

import dev.heapglass.walk.WalkedClass;
import java.lang.ref.WeakReference;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The classes of a graph, held weakly: as types, which are the classes that have instances, numbered from 1; and as
 * mirrors, which are the {@code Class} objects among the graph's objects.
 */
public final class Classes {
    /** The type of the root, and of an object that was reached but not walked. */
    public static final int NO_TYPE = 0;

    static final WalkedClass NOT_WALKED =
            new WalkedClass(-1, "(not walked)", null, true, true, "bootstrap", new WeakReference<>(null));

    private final List<WalkedClass> types;
    private final Map<Integer, WeakReference<Class<?>>> classByMirror;
    private final int[] mirrorByType;

    Classes(List<WalkedClass> types, Map<Integer, WeakReference<Class<?>>> classByMirror) {
        this.types = types;
        this.classByMirror = classByMirror;
        IdentityHashMap<Class<?>, Integer> typeByClass = new IdentityHashMap<>(types.size());
        for (int type = 1; type < types.size(); type++) {
            typeByClass.put(classOf(type), type);
        }
        typeByClass.remove(null);
        mirrorByType = new int[types.size()];
        classByMirror.forEach((mirror, reference) -> {
            Integer type = typeByClass.get(reference.get());
            if (type != null) {
                mirrorByType[type] = mirror;
            }
        });
    }

    /** One more than the greatest type. */
    public int typeCount() {
        return types.size();
    }

    public WalkedClass get(int type) {
        return types.get(type);
    }

    /** For each type, whether its name passes the test. */
    public boolean[] matching(Predicate<String> className) {
        boolean[] matches = new boolean[types.size()];
        for (int type = 1; type < matches.length; type++) {
            matches[type] = types.get(type).index() >= 0
                    && className.test(types.get(type).name());
        }
        return matches;
    }

    /** For each type, whether it is {@code base} or extends it. */
    public boolean[] extending(Class<?> base) {
        boolean[] matches = new boolean[types.size()];
        for (int type = 1; type < matches.length; type++) {
            Class<?> live = classOf(type);
            matches[type] = live != null && base.isAssignableFrom(live);
        }
        return matches;
    }

    /** Null if the class has been unloaded since the walk. Do not keep it. */
    public @Nullable Class<?> classOf(int type) {
        return types.get(type).type().get();
    }

    /** The id of the type's {@code Class} object, or 0 if the graph lacks it. */
    public int mirrorOf(int type) {
        return mirrorByType[type];
    }

    public Set<Integer> mirrors() {
        return classByMirror.keySet();
    }

    public boolean isMirror(int object) {
        return classByMirror.containsKey(object);
    }

    /** The class that {@code object} is the mirror of. Null if it is none, or has been unloaded. Do not keep it. */
    public @Nullable Class<?> mirroredBy(int object) {
        WeakReference<Class<?>> reference = classByMirror.get(object);
        return reference == null ? null : reference.get();
    }
}
