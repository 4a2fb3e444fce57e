package dev.heapglass.jdk;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;

/** The running JVM's {@code -XX} flags. Reads nothing from libjvm and does not start the platform MBean server. */
public final class VmFlags {
    private static final HotSpotDiagnosticMXBean DIAGNOSTICS =
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);

    /** Every object's address and size is a multiple of this. */
    public static final int OBJECT_ALIGNMENT = (int) number("ObjectAlignmentInBytes", 8);

    private VmFlags() {}

    /** A flag's value; empty if this JVM lacks it, or if it is diagnostic or experimental and not unlocked. */
    public static Optional<String> value(String name) {
        try {
            return Optional.of(DIAGNOSTICS.getVMOption(name).getValue());
        } catch (IllegalArgumentException noSuchFlag) {
            return Optional.empty();
        }
    }

    public static boolean isOn(String name) {
        return value(name).map(Boolean::parseBoolean).orElse(false);
    }

    public static long number(String name, long ifAbsent) {
        return value(name).map(Long::parseLong).orElse(ifAbsent);
    }

    /** Rounds a size up to the object alignment. */
    public static long aligned(long bytes) {
        return (bytes + OBJECT_ALIGNMENT - 1) & -OBJECT_ALIGNMENT;
    }
}
