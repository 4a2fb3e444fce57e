package dev.heapglass.vm;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.Map;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.junit.jupiter.api.Test;

class RouteTest {
    private final Instrumentation instrumentation = ByteBuddyAgent.getInstrumentation();

    @Test
    void thisJvmsTablesPassTheSelfCheck() {
        assertThat(Route.choose(instrumentation, false).name()).isEqualTo("tables");
    }

    @Test
    void tablesThatGiveAWrongAnswerAreNotUsed() throws ReflectiveOperationException {
        VmTables tables = new VmTables();
        offsets(tables).put("InstanceKlass::_itable_len", tables.offset("InstanceKlass::_nonstatic_oop_map_size"));
        Route route = Route.choose(instrumentation, () -> tables);
        assertThat(route.name()).isEqualTo("portable");
        assertThat(route.notes().get(0)).startsWith("Took the portable route because libjvm's tables are wrong about");
    }

    @Test
    void tablesThatLackAFieldAreNotUsed() throws ReflectiveOperationException {
        VmTables tables = new VmTables();
        offsets(tables).remove("ConstantPool::_cache");
        assertThat(Route.choose(instrumentation, () -> tables).notes().get(0))
                .isEqualTo("Took the portable route because libjvm does not describe ConstantPool::_cache.");
    }

    @SuppressWarnings("unchecked") // Its declared type.
    private static Map<String, Long> offsets(VmTables tables) throws ReflectiveOperationException {
        Field field = VmTables.class.getDeclaredField("offsets");
        field.setAccessible(true);
        return (Map<String, Long>) field.get(tables);
    }
}
