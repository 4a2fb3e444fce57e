package dev.heapglass.jdk;

import dev.heapglass.base.Refusal;
import java.lang.reflect.Method;
import java.util.List;

/** The roots that are not classes. Getting them needs no safepoint and calls no method that a host can override. */
public final class VmRoots {
    private static final ClassLoader PLATFORM_LOADER = ClassLoader.getPlatformClassLoader();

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
            Method all = Thread.class.getDeclaredMethod(Release.NUMBER < 19 ? "getThreads" : "getAllThreads");
            all.setAccessible(true);
            return (Thread[]) all.invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new Refusal(Refusal.Kind.INVALID, "this JDK's threads cannot be listed: " + e);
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
}
