package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shapes as the GC has them: from each class's oop maps, which list injected fields too. A {@code Klass} is freed only
 * after its mirror has died, and redefinition changes none of what is read here, so holding the mirror makes a read safe.
 */
@SuppressWarnings("ReachabilityFenceUsage") // After an exception nothing more is read.
final class TableShapes implements Shapes {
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
    private final int staticsStart;
    private final ResolvedReferences resolvedReferences;

    /** @throws VmTables.Mismatch if the tables give a wrong answer for a class whose layout is known */
    TableShapes(VmTables tables, Instrumentation instrumentation) {
        klassOffset = tables.staticInt("java_lang_Class::_klass_offset");
        mirrorWordsOffset = tables.staticInt("java_lang_Class::_oop_size_offset");
        staticReferenceCountOffset = tables.staticInt("java_lang_Class::_static_oop_field_count_offset");
        layoutHelperOffset = tables.offset("Klass::_layout_helper");
        vtableWordsOffset = tables.offset("Klass::_vtable_len");
        itableWordsOffset = tables.offset("InstanceKlass::_itable_len");
        oopMapWordsOffset = tables.offset("InstanceKlass::_nonstatic_oop_map_size");
        instanceKlassBytes = tables.size("InstanceKlass");
        loaderDataOffset = tables.offset("Klass::_class_loader_data");
        heldByMirrorOffset = tables.offset("ClassLoaderData::_has_class_mirror_holder");
        expect(
                klass(Class.class)
                        == tables.staticLong("vmClasses::_klasses[static_cast<int>(vmClassID::Class_klass_knum)]"),
                "a mirror's Klass");
        staticsStart = instanceBytes(klass(Class.class));
        resolvedReferences = new ResolvedReferences(tables);
        check(instrumentation);
    }

    @Override
    public Shape of(Object instance) {
        long klass = klass(instance.getClass());
        long tableWords = (long) UNSAFE.getInt(klass + vtableWordsOffset) + UNSAFE.getInt(klass + itableWordsOffset);
        long start = klass + instanceKlassBytes + tableWords * Long.BYTES;
        long end = start + (long) UNSAFE.getInt(klass + oopMapWordsOffset) * Long.BYTES;
        int bytes = instanceBytes(klass);
        int[] offsets = {};
        for (long block = start; block < end; block += OOP_MAP_BLOCK_BYTES) {
            offsets = withRun(offsets, UNSAFE.getInt(block), UNSAFE.getInt(block + Integer.BYTES), bytes);
        }
        Reference.reachabilityFence(instance);
        return new Shape(bytes, offsets);
    }

    @Override
    public Shape staticsOf(Class<?> type) {
        int bytes = UNSAFE.getInt(type, mirrorWordsOffset) * Long.BYTES;
        return new Shape(
                bytes, withRun(new int[0], staticsStart, UNSAFE.getInt(type, staticReferenceCountOffset), bytes));
    }

    @Override
    public @Nullable Object constantsOf(Class<?> type) {
        long klass = klass(type);
        Object constants = klass == 0 || type.isArray() ? null : resolvedReferences.of(type, klass);
        Reference.reachabilityFence(type);
        return constants;
    }

    @Override
    public boolean livesWithLoader(Class<?> type) {
        boolean ownData = type.isHidden()
                && UNSAFE.getByte(UNSAFE.getLong(klass(type) + loaderDataOffset) + heldByMirrorOffset) != 0;
        Reference.reachabilityFence(type);
        return !ownData;
    }

    /** 0 for a primitive. */
    private long klass(Class<?> type) {
        return UNSAFE.getLong(type, klassOffset);
    }

    private int instanceBytes(long klass) {
        return UNSAFE.getInt(klass + layoutHelperOffset) & -Long.BYTES;
    }

    private static int[] withRun(int[] offsets, int first, int count, int objectBytes) {
        expect(
                count >= 0 && first > 0 && first + (long) count * Raw.REFERENCE_BYTES <= objectBytes,
                "references outside their object");
        int[] longer = Arrays.copyOf(offsets, offsets.length + count);
        for (int i = 0; i < count; i++) {
            longer[offsets.length + i] = first + i * Raw.REFERENCE_BYTES;
        }
        return longer;
    }

    private void check(Instrumentation instrumentation) {
        Probe probe = new Probe();
        int[] fields = IntStream.concat(
                        offsets(Probe.class, "first", "second"), offsets(Reference.class, "queue", "next"))
                .sorted()
                .toArray();
        expect(of(probe).instanceBytes() == instrumentation.getObjectSize(probe), "an instance's size");
        expect(Arrays.equals(of(probe).referenceOffsets(), fields), "an instance's reference fields");
        expect(
                Arrays.equals(
                        staticsOf(Probe.class).referenceOffsets(),
                        offsets(Probe.class, "LITERAL").toArray()),
                "a class's static fields");
        expect(
                constantsOf(Probe.class) instanceof Object[] constants
                        && Arrays.asList(constants).contains(Probe.LITERAL),
                "a constant pool's objects");
        expect(livesWithLoader(Probe.class), "a class's loader data");
    }

    private static IntStream offsets(Class<?> type, String... fields) {
        return Arrays.stream(fields).mapToInt(field -> (int) Raw.fieldOffset(type, field));
    }

    private static void expect(boolean holds, String what) {
        if (!holds) {
            throw new VmTables.Mismatch("libjvm's tables are wrong about " + what);
        }
    }

    /** Has a vtable, an itable, two oop map blocks with a gap, a static and a resolved literal. */
    @SuppressWarnings("unused") // The fields are looked up by name.
    private static final class Probe extends WeakReference<Object> implements Runnable {
        static final Object LITERAL = "heapglass probe";

        @Nullable
        Object first;

        long number;

        @Nullable
        Object second;

        Probe() {
            super(null);
        }

        @Override
        public void run() {}
    }
}
