package dev.heapglass.walk;

import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
import dev.heapglass.hotspot.Shapes;
import dev.heapglass.jdk.JdkClasses;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The loaded classes, by what keeps each alive. Only those of the permanent loaders are roots: the list includes classes
 * that are dead but not yet unloaded, and a leaked loader must be reached by the path that leaks it.
 */
public final class LoadedClasses {
    /** For finding the roots that are not classes. */
    public static final LoadedClasses NONE = new LoadedClasses();

    private final List<Class<?>> roots = new ArrayList<>();
    private final @Nullable Handle<IdentityHashMap<Object, List<Class<?>>>> owned;

    private LoadedClasses() {
        owned = null;
    }

    LoadedClasses(Class<?>[] loaded, Shapes shapes, HandleStore store) {
        IdentityHashMap<Object, List<Class<?>>> byOwner = new IdentityHashMap<>();
        for (Class<?> type : loaded) {
            Class<?> element = type;
            while (element.isArray()) {
                element = element.getComponentType();
            }
            if (element.isPrimitive() || shapes.livesWithLoader(element)) {
                ClassLoader loader = type.getClassLoader();
                (JdkClasses.isPermanent(loader) ? roots : listOf(byOwner, loader)).add(type);
            } else if (type.isArray()) {
                listOf(byOwner, element).add(type);
            }
        }
        owned = store.hold(() -> byOwner);
    }

    List<Class<?>> roots() {
        return roots;
    }

    /** The classes that live as long as a loader, or as a hidden class that can die before its loader. */
    List<Class<?>> ownedBy(Object owner) {
        return owned == null ? List.of() : owned.value().getOrDefault(owner, List.of());
    }

    private static List<Class<?>> listOf(IdentityHashMap<Object, List<Class<?>>> byOwner, Object owner) {
        return byOwner.computeIfAbsent(owner, key -> new ArrayList<>());
    }
}
