package dev.heapglass.hotspot;

import dev.heapglass.jdk.DeclaredField;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.openjdk.jol.datamodel.ModelVM;
import org.openjdk.jol.info.ClassData;
import org.openjdk.jol.info.ClassLayout;
import org.openjdk.jol.info.FieldData;
import org.openjdk.jol.info.FieldLayout;
import org.openjdk.jol.vm.VirtualMachine;

/**
 * JOL's layouts of this JVM's classes. They are built from {@link DeclaredFields}, since JOL's own parser uses reflection,
 * which loads the type of each field and hides some fields.
 */
public final class ClassLayouts {
    private final JolMachine machine;

    public ClassLayouts(Instrumentation instrumentation) {
        this.machine = JolMachine.install(instrumentation);
    }

    public VirtualMachine machine() {
        return machine;
    }

    /**
     * The layout of {@code fields} in an object of {@code bytes} bytes.
     *
     * @throws IllegalStateException if a field is misaligned, overlaps another or lies outside the object
     */
    public ClassLayout of(Class<?> type, List<DeclaredField> fields, int bytes) {
        SortedSet<FieldLayout> laidOut = new TreeSet<>();
        for (DeclaredField field : fields) {
            laidOut.add(new FieldLayout(describe(field), field.offset(), field.width()));
        }
        return ClassLayout.create(new ClassData(type.getName()), laidOut, new ModelVM(), bytes, true);
    }

    /** {@code field} as JOL describes one. */
    public static FieldData describe(DeclaredField field) {
        FieldData data = FieldData.create(field.declaringClass(), field.name(), field.typeName());
        // JOL knows a primitive by its name, and an obfuscator may call a class "int".
        return data.isPrimitive() && field.isReference()
                ? FieldData.create(field.declaringClass(), field.name(), field.descriptor())
                : data;
    }
}
