package dev.heapglass.hotspot;

import static dev.heapglass.jdk.Raw.UNSAFE;

import dev.heapglass.jdk.DeclaredFields;
import dev.heapglass.jdk.Feature;
import dev.heapglass.jdk.JdkField;
import dev.heapglass.jdk.Raw;
import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares what the tables say of classes with the fields that those classes really have. Nothing is assumed of a class's
 * source, not even of ours: other agents add fields, as OpenTelemetry's does to every {@code Runnable}.
 */
final class ShapeChecks {
    private static final int MANY_CLASSES = 300;

    private ShapeChecks() {}

    static void ofOneClass(TableShapes shapes, Instrumentation instrumentation) {
        Sample sample = new Sample();
        Shape shape = shapes.of(sample);
        expect(shape.instanceBytes() == instrumentation.getObjectSize(sample), "an instance's size");
        expect(offsetsOf(shape).equals(instanceReferences(Sample.class)), "an instance's reference fields");
        expect(
                offsetsOf(shapes.staticsOf(Sample.class)).equals(references(Sample.class, true)),
                "a class's static fields");
        expect(!shapes.diesAlone(Sample.class, VmMemory.DIRECT), "a class's loader data");
        expect(
                !Feature.CONSTANT_POOLS.isOn()
                        || (shapes.constantsOf(Sample.class) instanceof Object[] constants
                                && Arrays.asList(constants).contains(Sample.LITERAL)),
                "a constant pool's objects");
    }

    /** For a release that we do not know. An oop map may list more than the declared fields, but only in a few classes. */
    static void ofManyClasses(TableShapes shapes, VmMemory memory, Instrumentation instrumentation) {
        List<Class<?>> classes = Stream.<Class<?>>of(instrumentation.getAllLoadedClasses())
                .filter(type -> type.getModule() == Object.class.getModule() && !type.isArray() && !type.isInterface())
                .filter(type -> !type.isHidden() && !UNSAFE.shouldBeInitialized(type))
                .limit(MANY_CLASSES)
                .toList();
        int withInjectedFields = 0;
        for (Class<?> type : classes) {
            Set<Integer> mapped = offsetsOf(shapes.ofInstances(type, memory));
            Set<Integer> declared = instanceReferences(type);
            expect(mapped.containsAll(declared), "the reference fields of " + type.getName());
            expect(
                    offsetsOf(shapes.staticsOf(type)).equals(references(type, true)),
                    "the static fields of " + type.getName());
            expect(!shapes.diesAlone(type, memory), "the loader data of " + type.getName());
            withInjectedFields += mapped.equals(declared) ? 0 : 1;
        }
        expect(withInjectedFields <= classes.size() / 20, "the reference fields of many classes");
    }

    static void expect(boolean holds, String what) {
        if (!holds) {
            throw new VmTables.Mismatch("libjvm's tables are wrong about " + what);
        }
    }

    private static Set<Integer> offsetsOf(Shape shape) {
        Set<Integer> offsets = new HashSet<>();
        for (int offset : shape.referenceOffsets()) {
            offsets.add(offset);
        }
        return offsets;
    }

    private static Set<Integer> instanceReferences(Class<?> type) {
        Set<Integer> offsets = new HashSet<>();
        for (Class<?> level : DeclaredFields.hierarchy(type)) {
            offsets.addAll(references(level, false));
        }
        return offsets;
    }

    /** The reference fields that {@code type} itself declares, but for the two that the GC treats apart. */
    private static Set<Integer> references(Class<?> type, boolean statics) {
        Set<Integer> offsets = new HashSet<>();
        try {
            for (Field field : JdkField.unfilteredFields(type)) {
                boolean gcOwns = type == Reference.class
                        && Set.of("referent", "discovered").contains(field.getName());
                if (Modifier.isStatic(field.getModifiers()) == statics
                        && !field.getType().isPrimitive()
                        && !gcOwns) {
                    offsets.add((int) Raw.offsetOf(field));
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new VmTables.Mismatch("libjvm's tables cannot be checked against reflection: " + e);
        }
        return offsets;
    }

    /** Has a vtable, an itable, two oop map blocks with a gap, a static field and a resolved literal. */
    @SuppressWarnings("unused") // The fields are only laid out.
    private static final class Sample extends WeakReference<Object> implements Runnable {
        static final Object LITERAL = "heapglass sample";

        @Nullable
        Object first;

        long number;

        @Nullable
        Object second;

        Sample() {
            super(null);
        }

        @Override
        public void run() {}
    }
}
