package dev.heapglass.layout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heapglass.hotspot.ClassLayouts;
import dev.heapglass.jdk.Raw;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jdks")
class InstanceLayoutTest {
    private final Instrumentation instrumentation = ByteBuddyAgent.getInstrumentation();
    private final ClassLayouts layouts = new ClassLayouts(instrumentation);
    private final ObjectModel current = new ObjectModel(Raw.HEADER_BYTES, Raw.REFERENCE_BYTES, 8);

    @Test
    void declaredAndInjectedFieldsAccountForTheWholeSizeOfTheClassesThatTheVmAddsTo() throws Exception {
        List<Object> instances = new ArrayList<>(List.of(
                "text",
                void.class,
                new InternalError(),
                Object.class.getModule(),
                ClassLoader.getSystemClassLoader(),
                new MutableCallSite(MethodType.methodType(void.class)),
                StackWalker.getInstance().walk(frames -> frames.findFirst().orElseThrow())));
        List<String> names =
                new ArrayList<>(List.of("java.lang.invoke.MemberName", "java.lang.invoke.ResolvedMethodName"));
        if (Runtime.version().feature() >= 21) {
            // On 17, a thread ends in contended padding.
            names.addAll(List.of("java.lang.Thread", "java.lang.VirtualThread"));
        }
        for (String name : names) {
            instances.add(Unsafe.getUnsafe().allocateInstance(Class.forName(name)));
        }

        for (Object instance : instances) {
            InstanceLayout layout = new InstanceLayout(layouts, current, instance.getClass(), 0);

            assertThat(layout.bytes()).as("%s", instance.getClass()).isEqualTo(instrumentation.getObjectSize(instance));
            assertThat(layout.paddingBytes()).as("%s", instance.getClass()).isLessThan(8);
        }
    }

    @Test
    void slotsCoverAnObjectWithoutGapOrOverlap() {
        for (Object instance : List.of(new Object(), Thread.currentThread(), 1L, ClassLoader.getSystemClassLoader())) {
            int bytes = (int) instrumentation.getObjectSize(instance);
            int end = 0;
            for (Slot slot : new InstanceLayout(layouts, current, instance.getClass(), bytes).slots()) {
                assertThat(slot.offset()).isEqualTo(end);
                end += slot.bytes();
            }
            assertThat(end).isEqualTo(bytes);
        }
    }
}
