package dev.heapglass.walk;

import dev.heapglass.base.AgentClasses;
import dev.heapglass.handles.Handle;
import dev.heapglass.handles.HandleStore;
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
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The plans of the classes that one attempt has met. Thread-safe. */
final class ClassPlans {

    private static final int[] NO_OFFSETS = {};

    /** Its plan and counters, and its rows in the result. */
    private static final int BYTES_PER_CLASS = 512;

    private final Shapes shapes;
    private final boolean hideAgent;
    private final HandleStore store;
    private final Handle<IdentityHashMap<Class<?>, ClassPlan>> plans;

    /** By loader or module, so that the classes of one share a string. */
    private final Handle<IdentityHashMap<Object, String>> names;

    ClassPlans(Shapes shapes, boolean hideAgent, HandleStore store) {
        this.store = store;
        this.plans = store.hold(IdentityHashMap::new);
        this.names = store.hold(IdentityHashMap::new);
        this.shapes = shapes;
        this.hideAgent = hideAgent;
    }

    /** The plan for the object in a slot. That is read anew at each step, since a step may wait for a lock or for room. */
    synchronized ClassPlan of(Handle<@Nullable Object[]> objects, int index) {
        Class<?> type = Objects.requireNonNull(objects.value()[index]).getClass();
        ClassPlan plan = plans.value().get(type);
        if (plan == null) {
            store.reserve(BYTES_PER_CLASS);
            plan = plan(type, type.isArray() ? null : shapes.of(Objects.requireNonNull(objects.value()[index])));
            plans.value().put(type, plan);
        }
        return plan;
    }

    /** Whether this attempt leaves out the class {@code type} itself, with its statics, and its instances. */
    boolean hides(Class<?> type) {
        return hideAgent && AgentClasses.isOurs(type);
    }

    boolean hides(@Nullable ClassLoader loader) {
        return hideAgent && AgentClasses.isOurLoader(loader);
    }

    private ClassPlan plan(Class<?> type, @Nullable Shape shape) {
        WalkedClass walked = new WalkedClass(
                plans.value().size(),
                type.getName(),
                moduleName(type),
                JdkClasses.isJdk(type),
                JdkClasses.isPermanent(type.getClassLoader()),
                loaderName(type),
                new WeakReference<>(type));
        JdkMap table = JdkMap.of(type);
        JdkQueue queue = JdkQueue.of(type);
        Kind kind = table != null && !hides(type) ? Kind.MAP : kind(type);
        Handle<Class<?>> handle = store.weakly(() -> type);
        if (shape == null) {
            int base = Raw.arrayBaseOffset(type);
            return new ClassPlan(handle, walked, kind, base, Raw.arrayElementBytes(type), NO_OFFSETS, null, null);
        }
        return new ClassPlan(handle, walked, kind, shape.instanceBytes(), 0, shape.referenceOffsets(), table, queue);
    }

    private Kind kind(Class<?> type) {
        JdkQueue queue = JdkQueue.of(type);
        if (Unwalked.class.isAssignableFrom(type) || WalkConsumer.class.isAssignableFrom(type) || hides(type)) {
            return Kind.LEFT_OUT;
        } else if (type.isArray()) {
            return type.getComponentType().isPrimitive() ? Kind.PLAIN : Kind.OBJECT_ARRAY;
        } else if (type == Class.class) {
            return Kind.MIRROR;
        } else if (ClassLoader.class.isAssignableFrom(type)) {
            return Kind.LOADER;
        } else if (Reference.class.isAssignableFrom(type)) {
            return Kind.REFERENCE;
        } else if (Thread.class.isAssignableFrom(type)) {
            return Kind.THREAD;
        } else if (queue != null) {
            return queue.node() == type ? Kind.QUEUE_NODE : Kind.QUEUE;
        }
        return JdkClasses.isStackChunk(type) ? Kind.STACK_CHUNK : Kind.PLAIN;
    }

    private @Nullable String moduleName(Class<?> type) {
        ModuleDescriptor descriptor = type.getModule().getDescriptor();
        return descriptor == null
                ? null
                : names.value().computeIfAbsent(type.getModule(), module -> descriptor.toNameAndVersion());
    }

    private String loaderName(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        String permanent = JdkClasses.permanentLoaderName(loader);
        return permanent != null
                ? permanent
                : names.value()
                        .computeIfAbsent(
                                loader,
                                key -> key.getClass().getName() + "@"
                                        + Integer.toHexString(System.identityHashCode(key)));
    }
}
