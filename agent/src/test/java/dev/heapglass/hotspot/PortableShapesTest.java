package dev.heapglass.hotspot;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import jdk.internal.misc.Unsafe;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openjdk.jol.vm.VM;

@Tag("jdks")
class PortableShapesTest {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final Instrumentation instrumentation = ByteBuddyAgent.getInstrumentation();
    private final Shapes shapes = new PortableShapes(instrumentation);

    private record Mixed(byte flag, String text, long number, List<String> list) {}

    @SuppressWarnings("unused") // Read by offset.
    private static final class NeverInitialised {
        static final String CONSTANT = "set by the VM";
        static long number = System.nanoTime();
        static byte flag;
    }

    private static List<Object> references(Object holder, Shape shape) {
        return Arrays.stream(shape.referenceOffsets())
                .mapToObj(offset -> UNSAFE.getReference(holder, offset))
                .toList();
    }

    @Test
    void aRecordsReferencesAreFoundAndItsPrimitivesAreNot() {
        Mixed mixed = new Mixed((byte) 1, "text", -1, List.of("element"));

        Shape shape = shapes.of(mixed);

        assertThat(references(mixed, shape)).containsExactlyInAnyOrder(mixed.text(), mixed.list());
        assertThat(shape.instanceBytes()).isEqualTo(instrumentation.getObjectSize(mixed));
    }

    @Test
    void aLoadersOwnFieldsAreFoundThoughReflectionHidesThem() {
        ClassLoader loader = ClassLoader.getSystemClassLoader();

        assertThat(references(loader, shapes.of(loader))).contains(loader.getParent(), loader.getUnnamedModule());
    }

    @Test
    void aReferenceShowsOnlyItsQueueAndNext() {
        assertThat(shapes.of(new WeakReference<>(this)).referenceOffsets())
                .containsExactlyInAnyOrder((int) UNSAFE.objectFieldOffset(Reference.class, "queue"), (int)
                        UNSAFE.objectFieldOffset(Reference.class, "next"));
    }

    @Test
    void staticsAreReadWithoutRunningTheInitialiser() {
        Shape statics = shapes.staticsOf(NeverInitialised.class);

        assertThat(references(NeverInitialised.class, statics)).containsExactly("set by the VM");
        // A reference, a long and a byte: HotSpot fills no gap among statics.
        assertThat(statics.instanceBytes()).isEqualTo(shapes.of(String.class).instanceBytes() + 24);
        assertThat(UNSAFE.shouldBeInitialized(NeverInitialised.class)).isTrue();
    }

    @Test
    void arrayAndPrimitiveMirrorsHaveTheBaseSize() {
        assertThat(shapes.staticsOf(int[].class).instanceBytes()).isEqualTo(instrumentation.getObjectSize(int[].class));
        assertThat(shapes.staticsOf(int.class).instanceBytes()).isEqualTo(instrumentation.getObjectSize(int.class));
    }

    @Test
    void onlyAHiddenClassThatIsNoLambdaMayDieBeforeItsLoader() throws Exception {
        Runnable lambda = () -> {};
        byte[] bytes = new ByteBuddy()
                .subclass(Object.class)
                .name("dev.heapglass.hotspot.Hidden")
                .make()
                .getBytes();
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytes, false).lookupClass();

        assertThat(shapes.livesWithLoader(String.class)).isTrue();
        assertThat(shapes.livesWithLoader(lambda.getClass())).isTrue();
        assertThat(shapes.livesWithLoader(hidden)).isFalse();
        assertThat(shapes.livesWithLoader(hidden.arrayType())).isFalse();
    }

    @Test
    void jolIsGivenOurMachineBeforeItCanMakeItsOwn() {
        assertThat(VM.current()).isInstanceOf(JolMachine.class);
    }
}
