package dev.heapglass.hotspot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.Map;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jdks")
class RouteTest {
    private static final String ITABLE = "InstanceKlass::_itable_len";

    private final Instrumentation instrumentation = ByteBuddyAgent.getInstrumentation();
    private final VmTables tables = new VmTables();

    @Test
    void thisJvmsTablesPassTheSelfCheck() {
        Route route = Route.choose(instrumentation, false);
        assertThat(route.name()).isEqualTo("tables");
        assertThat(route.notes()).isEmpty();
    }

    @Test
    void tablesThatGiveAWrongAnswerAreNotUsed() {
        fields().put(ITABLE, fields().get("InstanceKlass::_nonstatic_oop_map_size"));
        assertThat(firstNote()).startsWith("Took the portable route because libjvm's tables are wrong about");
    }

    @Test
    void tablesThatLackAFieldAreNotUsed() {
        fields().remove(ITABLE);
        assertThat(firstNote()).isEqualTo("Took the portable route because libjvm does not describe " + ITABLE + ".");
    }

    @Test
    void aFieldThatHasBecomeStaticOrChangedItsTypeIsNotRead() {
        VmTables.Entry real = fields().put(ITABLE, fields().get("InstanceKlass::_constants"));
        assertThat(firstNote()).endsWith("libjvm describes " + ITABLE + " as ConstantPool*.");
        fields().put(ITABLE, new VmTables.Entry(real.typeText(), true, real.position()));
        assertThat(firstNote()).endsWith("libjvm describes " + ITABLE + " as static int.");
    }

    @Test
    void throughTheKernelAWildOffsetIsAnErrorAndNoCrash() {
        assumeTrue(new File("/proc/self/mem").exists());
        try (KernelMemory kernel = new KernelMemory()) {
            ShapeChecks.ofManyClasses(new TableShapes(tables), kernel, instrumentation);
            fields().compute(ITABLE, (name, real) -> new VmTables.Entry(real.typeText(), false, 1L << 55));
            assertThatThrownBy(() -> ShapeChecks.ofManyClasses(new TableShapes(tables), kernel, instrumentation))
                    .hasMessage("libjvm's tables lead to an address that cannot be read");
        }
    }

    @Test
    void theLookUpThatWindowsNeedsFindsTheRunningLibjvm() throws ReflectiveOperationException {
        long usual = Libjvm.address("gHotSpotVMStructs");
        assertThat(Libjvm.inOwnFile("gHotSpotVMStructs")).isEqualTo(usual);
    }

    private String firstNote() {
        Route route = Route.choose(instrumentation, VmStructures.read(() -> tables));
        assertThat(route.name()).isEqualTo("portable");
        return route.notes().get(0);
    }

    @SuppressWarnings("unchecked") // Its declared type.
    private Map<String, VmTables.Entry> fields() {
        try {
            Field field = VmTables.class.getDeclaredField("fields");
            field.setAccessible(true);
            return (Map<String, VmTables.Entry>) field.get(tables);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("VmTables has changed", e);
        }
    }
}
