package dev.heapglass.hotspot;

import dev.heapglass.jdk.DeclaredField;
import dev.heapglass.jdk.DeclaredFields;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.jdk.JdkField;
import dev.heapglass.jdk.VariableSizes;
import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jol.info.ClassLayout;
import org.openjdk.jol.info.FieldLayout;
import org.openjdk.jol.util.MathUtil;
import org.openjdk.jol.vm.VirtualMachine;

/**
 * Shapes that need nothing from libjvm: JOL's layouts and Instrumentation's sizes. They miss constant pools and the fields that
 * the VM injects, such as a class's initialisation lock.
 */
public final class PortableShapes implements Shapes {
    private final ClassLayouts layouts;
    private final VirtualMachine machine;

    public PortableShapes(Instrumentation instrumentation) {
        DeclaredFields.require();
        this.layouts = new ClassLayouts(instrumentation);
        this.machine = layouts.machine();
    }

    @Override
    public Shape of(Object instance) {
        Class<?> type = instance.getClass();
        int bytes = fixedBytes(instance);
        return shape(layouts.of(type, DeclaredFields.instanceFields(type, bytes), bytes));
    }

    @Override
    public Shape staticsOf(Class<?> type) {
        List<DeclaredField> fields = DeclaredFields.staticFields(type);
        int end = DeclaredFields.mirrorBaseBytes();
        for (DeclaredField field : fields) {
            end = field.offset() + field.width();
        }
        return shape(layouts.of(type, fields, MathUtil.align(end, machine.objectAlignment())));
    }

    @Override
    public @Nullable Object constantsOf(Class<?> type) {
        return null;
    }

    /** Java cannot ask whether a hidden class is strong. Lambdas' classes are, and the JDK's other hidden classes are not. */
    @Override
    public boolean livesWithLoader(Class<?> type) {
        Class<?> element = type;
        while (element.isArray()) {
            element = element.getComponentType();
        }
        return !element.isHidden()
                || (element.isSynthetic() && element.getName().contains("$$Lambda"));
    }

    /** For a mirror or a stack chunk, Instrumentation gives the whole size until it is compiled, and then the fixed part. */
    private int fixedBytes(Object instance) {
        if (instance instanceof Class) {
            return (int) machine.sizeOf(void.class);
        }
        long bytes = machine.sizeOf(instance);
        if (JdkClasses.isStackChunk(instance.getClass())) {
            long frames = VariableSizes.stackChunkBytes(0, instance);
            return (int) (bytes > frames ? bytes - frames : bytes);
        }
        return (int) bytes;
    }

    private static Shape shape(ClassLayout layout) {
        int[] offsets = new int[layout.fields().size()];
        int count = 0;
        for (FieldLayout field : layout.fields()) {
            if (!JolMachine.isPrimitive(field.typeClass()) && !belongsToTheGc(field)) {
                offsets[count++] = (int) field.offset();
            }
        }
        return new Shape((int) layout.instanceSize(), Arrays.copyOf(offsets, count));
    }

    private static boolean belongsToTheGc(FieldLayout field) {
        return field.hostClass().equals(Reference.class.getName())
                && (field.offset() == JdkField.REFERENT.offset() || field.offset() == JdkField.DISCOVERED.offset());
    }
}
