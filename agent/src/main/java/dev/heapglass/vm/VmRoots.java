package dev.heapglass.vm;

import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The roots that are not classes. Getting them needs no safepoint and calls no method that a host can override. */
public final class VmRoots {
    private static final ClassLoader PLATFORM_LOADER = ClassLoader.getPlatformClassLoader();
    private static final String APP_LOADER = "jdk.internal.loader.ClassLoaders$AppClassLoader";

    private VmRoots() {}

    /**
     * The CDS archive puts 40 KB of one JDK class's tables on the heap, under a root that Java cannot see. The class takes
     * them into its static fields when it is initialised, but once any transformer is installed it builds a second copy.
     */
    public static void adoptArchivedObjects() {
        try {
            Class.forName("jdk.internal.math.FDBigInteger");
        } catch (ClassNotFoundException e) {
            // Then it has no tables either.
        }
    }

    /** The live platform threads, but for those that the VM hides. */
    public static Thread[] threads() {
        try {
            Method all =
                    Thread.class.getDeclaredMethod(Runtime.version().feature() < 19 ? "getThreads" : "getAllThreads");
            all.setAccessible(true);
            return (Thread[]) all.invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot list this JDK's threads", e);
        }
    }

    /** What the VM's global handles are known to hold. */
    public static List<Object> globals() {
        return List.of(
                PLATFORM_LOADER,
                ClassLoader.getSystemClassLoader(),
                boolean.class,
                byte.class,
                char.class,
                short.class,
                int.class,
                long.class,
                float.class,
                double.class,
                void.class);
    }

    /** {@code bootstrap}, {@code platform} or {@code app} for the loaders that never die; null for any other. */
    @SuppressWarnings("ReferenceEquality") // A host's equals must not run.
    public static @Nullable String permanentLoaderName(@Nullable ClassLoader loader) {
        if (loader == null) {
            return "bootstrap";
        } else if (loader == PLATFORM_LOADER) {
            return "platform";
        }
        return loader.getClass().getName().equals(APP_LOADER) ? "app" : null;
    }
}
