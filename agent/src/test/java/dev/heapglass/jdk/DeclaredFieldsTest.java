package dev.heapglass.jdk;

import static net.bytebuddy.jar.asm.Opcodes.ACC_PUBLIC;
import static net.bytebuddy.jar.asm.Opcodes.ACC_STATIC;
import static net.bytebuddy.jar.asm.Opcodes.ACONST_NULL;
import static net.bytebuddy.jar.asm.Opcodes.IRETURN;
import static net.bytebuddy.jar.asm.Opcodes.V17;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import jdk.internal.misc.Unsafe;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jdks")
class DeclaredFieldsTest {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    @Test
    void staticFieldsOfEveryLoadedClassAreThoseOfUnfilteredReflection() throws Exception {
        int compared = 0;
        for (Class<?> type : ByteBuddyAgent.getInstrumentation().getAllLoadedClasses()) {
            List<DeclaredField> expected = new ArrayList<>();
            if (reflect(type, true, expected)) {
                assertThat(DeclaredFields.staticFields(type)).as(type.getName()).isEqualTo(expected);
                compared++;
            }
        }
        assertThat(compared).isGreaterThan(1000);
    }

    @Test
    void instanceFieldsOfEveryLoadedClassAreThoseOfUnfilteredReflection() throws Exception {
        int compared = 0;
        for (Class<?> type : ByteBuddyAgent.getInstrumentation().getAllLoadedClasses()) {
            List<DeclaredField> expected = new ArrayList<>();
            if (reflect(type, false, expected)) {
                int bytes = expected.isEmpty()
                        ? 16
                        : expected.get(expected.size() - 1).offset() + 8;
                assertThat(DeclaredFields.instanceFields(type, bytes))
                        .as(type.getName())
                        .isEqualTo(expected);
                compared++;
            }
        }
        assertThat(compared).isGreaterThan(1000);
    }

    @Test
    void fieldsBeyondContendedPaddingAreFoundWithoutASize() throws Exception {
        for (String name : List.of(
                "java.util.concurrent.ForkJoinWorkerThread",
                "java.util.concurrent.ForkJoinPool$WorkQueue",
                "java.util.concurrent.SubmissionPublisher$BufferedSubscription")) {
            Class<?> type = Class.forName(name);
            List<DeclaredField> expected = new ArrayList<>();
            reflect(type, false, expected);
            assertThat(DeclaredFields.instanceFields(type))
                    .as(name)
                    .isNotEmpty()
                    .isEqualTo(expected);
        }
    }

    @Test
    void whatALambdaCapturesIsNamed() {
        String text = String.valueOf(System.nanoTime());
        long number = System.nanoTime();
        LongSupplier lambda = () -> number + text.length();

        assertThat(DeclaredFields.instanceFields(lambda.getClass()))
                .extracting(DeclaredField::typeName)
                .containsExactlyInAnyOrder("long", "java.lang.String");
    }

    @Test
    void aClassThatCannotBeLinkedAndNamesMissingTypesIsReadWithoutItsLoader() {
        RecordingLoader loader = new RecordingLoader();
        Class<?> type = loader.define("Broken", "java/lang/Object", writer -> {
            writer.visitField(0, "missing", "[[Lno/Such;", null, null);
            writer.visitField(ACC_STATIC, "absent", "Lno/Other;", null, null);
            MethodVisitor unverifiable = writer.visitMethod(ACC_STATIC, "broken", "()I", null, null);
            unverifiable.visitInsn(ACONST_NULL);
            unverifiable.visitInsn(IRETURN);
            unverifiable.visitMaxs(1, 0);
        });
        loader.asked.clear();

        assertThat(DeclaredFields.instanceFields(type))
                .extracting(DeclaredField::name, DeclaredField::typeName)
                .containsExactly(tuple("missing", "no.Such[][]"));
        assertThat(DeclaredFields.staticFields(type))
                .extracting(DeclaredField::name, DeclaredField::descriptor)
                .containsExactly(tuple("absent", "Lno/Other;"));
        assertThat(loader.asked).isEmpty();
        assertThatThrownBy(type::getDeclaredFields).isInstanceOf(VerifyError.class);
    }

    @Test
    void fieldsThatShareANameKeepTheirOwnTypes() {
        Class<?> type = new RecordingLoader().define("Obfuscated", "java/lang/Object", writer -> {
            for (String descriptor : List.of("I", "Ljava/lang/Object;", "J", "Lint;")) {
                writer.visitField(0, "a", descriptor, null, null);
            }
        });

        assertThat(DeclaredFields.instanceFields(type))
                .extracting(DeclaredField::descriptor)
                .containsExactlyInAnyOrder("I", "Ljava/lang/Object;", "J", "Lint;");
    }

    @Test
    void aSuperclasssStaticIsNotTakenForOnesOwnEvenBesideAnInstanceFieldOfItsNameAndOffset() {
        int offset = DeclaredFields.mirrorBaseBytes();
        RecordingLoader loader = new RecordingLoader();
        loader.define(
                "Parent",
                "java/lang/Object",
                writer -> writer.visitField(ACC_STATIC, "x", "Ljava/util/List;", null, null));
        Class<?> child = loader.define("Child", "Parent", writer -> {
            for (int at = Raw.HEADER_BYTES; at <= offset; at += Integer.BYTES) {
                writer.visitField(0, at == offset ? "x" : "filler" + at, "I", null, null);
            }
        });

        assertThat(UNSAFE.objectFieldOffset(child, "x")).isEqualTo(offset);
        assertThat(DeclaredFields.staticFields(child)).isEmpty();
    }

    @Test
    void offsetsThatStartNoFieldHaveNone() {
        for (Class<?> type : List.of(String.class, int.class, int[].class, String[].class, Runnable.class)) {
            for (int offset : new int[] {Integer.MIN_VALUE, -1, 0, 1, Integer.MAX_VALUE}) {
                assertThat(DeclaredFields.instanceFieldAt(type, offset)).isNull();
                assertThat(DeclaredFields.staticFieldAt(type, offset)).isNull();
            }
        }
    }

    @Test
    void aClassThatWasReadCanBeUnloaded() {
        Class<?> type = new RecordingLoader()
                .define("Passing", "java/lang/Object", writer -> writer.visitField(0, "a", "LPassing;", null, null));
        List<DeclaredField> fields = DeclaredFields.instanceFields(type);
        WeakReference<Class<?>> watched = new WeakReference<>(type);
        type = null;

        System.gc();

        assertThat(watched.get()).isNull();
        assertThat(fields).hasSize(1);
    }

    /** Adds the fields by offset; false if reflection cannot resolve their types. */
    private static boolean reflect(Class<?> type, boolean statics, List<DeclaredField> fields) throws Exception {
        Method unfiltered = Class.class.getDeclaredMethod("getDeclaredFields0", boolean.class);
        unfiltered.setAccessible(true);
        for (Class<?> level = type; level != null; level = statics ? null : level.getSuperclass()) {
            Field[] declared;
            try {
                declared = (Field[]) unfiltered.invoke(level, false);
            } catch (InvocationTargetException unresolved) {
                return false;
            }
            for (Field field : declared) {
                if (Modifier.isStatic(field.getModifiers()) == statics) {
                    long offset = statics ? UNSAFE.staticFieldOffset(field) : UNSAFE.objectFieldOffset(field);
                    fields.add(new DeclaredField(
                            field.getName(),
                            level.getName(),
                            JdkClasses.isJdk(level),
                            field.getType().descriptorString(),
                            statics,
                            (int) offset));
                }
            }
        }
        fields.sort(Comparator.comparingInt(DeclaredField::offset));
        return true;
    }

    private static final class RecordingLoader extends ClassLoader {
        final List<String> asked = new ArrayList<>();

        Class<?> define(String name, String parent, Consumer<ClassWriter> members) {
            ClassWriter writer = new ClassWriter(0);
            writer.visit(V17, ACC_PUBLIC, name, null, parent, null);
            members.accept(writer);
            byte[] bytes = writer.toByteArray();
            return defineClass(name, bytes, 0, bytes.length);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            asked.add(name);
            return super.loadClass(name, resolve);
        }
    }
}
