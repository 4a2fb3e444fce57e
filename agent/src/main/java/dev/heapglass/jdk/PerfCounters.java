package dev.heapglass.jdk;

import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import jdk.internal.access.SharedSecrets;

/** The counters that jstat shows. There are none under {@code -XX:-UsePerfData}. */
public final class PerfCounters {
    private PerfCounters() {}

    public static OptionalLong number(String name) {
        try {
            Class<?> factory = Class.forName("sun.management.ManagementFactoryHelper");
            for (String internal : List.of("sun.management", "sun.management.counter")) {
                SharedSecrets.getJavaLangAccess()
                        .addExports(factory.getModule(), internal, PerfCounters.class.getModule());
            }
            List<?> counters = (List<?>) Class.forName("sun.management.VMManagement")
                    .getMethod("getInternalCounters", String.class)
                    .invoke(factory.getMethod("getVMManagement").invoke(null), "^" + Pattern.quote(name) + "$");
            return counters.isEmpty()
                    ? OptionalLong.empty()
                    : OptionalLong.of((Long) Class.forName("sun.management.counter.Counter")
                            .getMethod("getValue")
                            .invoke(counters.get(0)));
        } catch (ReflectiveOperationException e) {
            return OptionalLong.empty();
        }
    }
}
