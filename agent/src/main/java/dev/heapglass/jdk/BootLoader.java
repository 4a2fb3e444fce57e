package dev.heapglass.jdk;

import jdk.internal.access.SharedSecrets;
import org.jspecify.annotations.Nullable;

/** The bootstrap class loader, reached without the boot class path: appending to that prints a warning and spoils CDS. */
public final class BootLoader {
    private BootLoader() {}

    /** The bootstrap class of this name, or null. */
    public static @Nullable Class<?> find(String name) {
        return SharedSecrets.getJavaLangAccess().findBootstrapClassOrNull(name);
    }

    /** Defines a class that stays until the JVM exits. */
    public static Class<?> define(String name, byte[] classFile) {
        return SharedSecrets.getJavaLangAccess().defineClass(null, name, classFile, null, "heapglass");
    }
}
