package dev.heapglass.hotspot;

import static dev.heapglass.jdk.Raw.UNSAFE;

import dev.heapglass.jdk.DeclaredFields;
import dev.heapglass.jdk.Raw;
import dev.heapglass.jdk.Release;
import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Shapes as the GC has them: from each class's oop maps, which list injected fields too. A {@code Klass} is freed only
 * after its mirror has died, and redefinition changes none of what is read here, so holding the mirror makes a read safe.
 */
@SuppressWarnings("ReachabilityFenceUsage") // After an exception nothing more is read.
public final class TableShapes implements Shapes {
    private static final int OOP_MAP_BLOCK_BYTES = 8;

    private final long klassOffset;
    private final long mirrorWordsOffset;
    private final long staticReferenceCountOffset;
    private final long layoutHelperOffset;
    private final long vtableWordsOffset;
    private final long itableWordsOffset;
    private final long oopMapWordsOffset;
    private final long instanceKlassBytes;
    private final long loaderDataOffset;
    private final long heldByMirrorOffset;
    private final @Nullable ResolvedReferences resolvedReferences;

    /** Follows no pointer. Nothing but {@link #verify} may be called until that has passed. */
    TableShapes(VmTables tables) {
        klassOffset = inMirror(tables, "java_lang_Class::_klass_offset", Long.BYTES);
        mirrorWordsOffset = inMirror(tables, "java_lang_Class::_oop_size_offset", Integer.BYTES);
        staticReferenceCountOffset = inMirror(tables, "java_lang_Class::_static_oop_field_count_offset", Integer.BYTES);
        layoutHelperOffset = tables.offset("Klass::_layout_helper", "jint");
        vtableWordsOffset = tables.offset("Klass::_vtable_len", "int");
        itableWordsOffset = tables.offset("InstanceKlass::_itable_len", "int");
        oopMapWordsOffset = tables.offset("InstanceKlass::_nonstatic_oop_map_size", "int");
        instanceKlassBytes = tables.size("InstanceKlass");
        loaderDataOffset = tables.offset("Klass::_class_loader_data", "ClassLoaderData*");
        heldByMirrorOffset = tables.offset("ClassLoaderData::_has_class_mirror_holder", "bool");
        long classKlass = tables.staticLong(
                "vmClasses::_klasses[static_cast<int>(vmClassID::Class_klass_knum)]", "InstanceKlass*");
        ShapeChecks.expect(klass(Class.class) == classKlass, "a mirror's Klass");
        resolvedReferences = ResolvedReferences.read(tables);
    }

    private static long inMirror(VmTables tables, String name, int width) {
        int offset = tables.staticInt(name);
        ShapeChecks.expect(offset > 0 && offset + width <= DeclaredFields.mirrorBaseBytes(), name);
        return offset;
    }

    /** @throws VmTables.Mismatch if the tables give a wrong answer for a class whose layout is known */
    void verify(Instrumentation instrumentation) {
        if (!Release.isKnown()) {
            try (KernelMemory kernel = new KernelMemory()) {
                ShapeChecks.ofManyClasses(this, kernel, instrumentation);
            }
        }
        ShapeChecks.ofOneClass(this, instrumentation);
    }

    @Override
    public Shape of(Object instance) {
        return ofInstances(instance.getClass(), VmMemory.DIRECT);
    }

    Shape ofInstances(Class<?> type, VmMemory memory) {
        long klass = klass(type);
        int bytes = memory.getInt(klass + layoutHelperOffset) & -Long.BYTES;
        long tableWords = (long) memory.getInt(klass + vtableWordsOffset) + memory.getInt(klass + itableWordsOffset);
        long start = klass + instanceKlassBytes + tableWords * Long.BYTES;
        long end = start + (long) memory.getInt(klass + oopMapWordsOffset) * Long.BYTES;
        int[] offsets = {};
        for (long block = start; block < end; block += OOP_MAP_BLOCK_BYTES) {
            offsets = withRun(offsets, memory.getInt(block), memory.getInt(block + Integer.BYTES), bytes);
        }
        Reference.reachabilityFence(type);
        return new Shape(bytes, offsets);
    }

    @Override
    public Shape staticsOf(Class<?> type) {
        int bytes = UNSAFE.getInt(type, mirrorWordsOffset) * Long.BYTES;
        int count = UNSAFE.getInt(type, staticReferenceCountOffset);
        return new Shape(bytes, withRun(new int[0], DeclaredFields.mirrorBaseBytes(), count, bytes));
    }

    @Override
    public @Nullable Object constantsOf(Class<?> type) {
        long klass = klass(type);
        Object constants =
                resolvedReferences == null || klass == 0 || type.isArray() ? null : resolvedReferences.of(type, klass);
        Reference.reachabilityFence(type);
        return constants;
    }

    @Override
    public boolean livesWithLoader(Class<?> type) {
        return !type.isHidden() || !diesAlone(type, VmMemory.DIRECT);
    }

    /** Whether the class has loader data of its own, which its mirror keeps alive. */
    boolean diesAlone(Class<?> type, VmMemory memory) {
        boolean ownData = memory.getByte(memory.getLong(klass(type) + loaderDataOffset) + heldByMirrorOffset) != 0;
        Reference.reachabilityFence(type);
        return ownData;
    }

    /** 0 for a primitive. */
    private long klass(Class<?> type) {
        return UNSAFE.getLong(type, klassOffset);
    }

    private static int[] withRun(int[] offsets, int first, int count, int objectBytes) {
        ShapeChecks.expect(
                count >= 0 && count < 1 << 20 && first > 0 && first + (long) count * Raw.REFERENCE_BYTES <= objectBytes,
                "references outside their object");
        int[] longer = Arrays.copyOf(offsets, offsets.length + count);
        for (int i = 0; i < count; i++) {
            longer[offsets.length + i] = first + i * Raw.REFERENCE_BYTES;
        }
        return longer;
    }
}
