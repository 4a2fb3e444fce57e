package dev.heapglass.jdk;

import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.util.List;
import jdk.internal.access.SharedSecrets;
import org.jspecify.annotations.Nullable;

/** A short way to the JVM's beans. The public one first finds every kind of them, which loads a hundred classes. */
final class PlatformBeans {
    private PlatformBeans() {}

    /** What this method of the JDK's helper returns; null if the release has no such method. */
    static @Nullable List<?> list(String method) {
        try {
            // Its initialiser loads the native library.
            MethodHandles.lookup().ensureInitialized(ManagementFactory.class);
            Class<?> helper = Class.forName("sun.management.ManagementFactoryHelper");
            SharedSecrets.getJavaLangAccess()
                    .addExports(helper.getModule(), helper.getPackageName(), PlatformBeans.class.getModule());
            return (List<?>) helper.getMethod(method).invoke(null);
        } catch (ReflectiveOperationException | LinkageError changed) {
            return null;
        }
    }
}
