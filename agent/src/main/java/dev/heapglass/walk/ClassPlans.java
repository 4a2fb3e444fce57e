package dev.heapglass.walk;

import dev.heapglass.base.AgentClasses;
import dev.heapglass.hotspot.Shape;
import dev.heapglass.hotspot.Shapes;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.jdk.JdkMap;
import dev.heapglass.jdk.JdkQueue;
import dev.heapglass.jdk.Raw;
import dev.heapglass.walk.ClassPlan.Kind;
import java.lang.module.ModuleDescriptor;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The plans of the classes that one attempt has met. Thread-safe. */
final class ClassPlans {

    private static final int[] NO_OFFSETS = {};

    private final Shapes shapes;
    private final boolean hideAgent;
    private final IdentityHashMap<Class<?>, ClassPlan> plans = new IdentityHashMap<>();
    private final IdentityHashMap<ClassLoader, String> loaderNames = new IdentityHashMap<>();
    private final IdentityHashMap<Module, String> moduleNames = new IdentityHashMap<>();

    ClassPlans(Shapes shapes, boolean hideAgent) {
        this.shapes = shapes;
        this.hideAgent = hideAgent;
    }

    synchronized ClassPlan of(Object instance) {
        return plans.computeIfAbsent(instance.getClass(), type -> plan(type, instance));
    }

    /** Whether this attempt leaves out the class {@code type} itself, with its statics, and its instances. */
    boolean hides(Class<?> type) {
        return hideAgent && AgentClasses.isOurs(type);
    }

    boolean hides(@Nullable ClassLoader loader) {
        return hideAgent && AgentClasses.isOurLoader(loader);
    }

    private ClassPlan plan(Class<?> type, Object instance) {
        WalkedClass walked = new WalkedClass(
                plans.size(),
                type.getName(),
                moduleName(type),
                JdkClasses.isJdk(type),
                JdkClasses.isPermanent(type.getClassLoader()),
                loaderName(type),
                new WeakReference<>(type));
        JdkMap table = JdkMap.of(type);
        Kind kind = table != null && !hides(type) ? Kind.MAP : kind(type, instance);
        if (type.isArray()) {
            int base = Raw.arrayBaseOffset(type);
            return new ClassPlan(type, walked, kind, base, Raw.arrayElementBytes(type), NO_OFFSETS, null);
        }
        Shape shape = shapes.of(instance);
        return new ClassPlan(type, walked, kind, shape.instanceBytes(), 0, shape.referenceOffsets(), table);
    }

    private Kind kind(Class<?> type, Object instance) {
        if (instance instanceof Unwalked || instance instanceof WalkConsumer || hides(type)) {
            return Kind.LEFT_OUT;
        } else if (type.isArray()) {
            return instance instanceof Object[] ? Kind.OBJECT_ARRAY : Kind.PLAIN;
        } else if (instance instanceof Class) {
            return Kind.MIRROR;
        } else if (instance instanceof ClassLoader) {
            return Kind.LOADER;
        } else if (instance instanceof Reference) {
            return Kind.REFERENCE;
        } else if (instance instanceof Thread) {
            return Kind.THREAD;
        } else if (JdkQueue.isQueue(type)) {
            return Kind.QUEUE;
        } else if (JdkQueue.isNode(type)) {
            return Kind.QUEUE_NODE;
        }
        return JdkClasses.isStackChunk(type) ? Kind.STACK_CHUNK : Kind.PLAIN;
    }

    private @Nullable String moduleName(Class<?> type) {
        ModuleDescriptor descriptor = type.getModule().getDescriptor();
        return descriptor == null
                ? null
                : moduleNames.computeIfAbsent(type.getModule(), module -> descriptor.toNameAndVersion());
    }

    private String loaderName(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        String permanent = JdkClasses.permanentLoaderName(loader);
        return permanent != null
                ? permanent
                : loaderNames.computeIfAbsent(
                        loader,
                        key -> key.getClass().getName() + "@" + Integer.toHexString(System.identityHashCode(key)));
    }
}
