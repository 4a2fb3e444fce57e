package dev.heapglass.jdk;

import org.jspecify.annotations.Nullable;

/** What a class or a loader is to the JDK. Calls no method that a host can override. */
public final class JdkClasses {
    public static final String FINALIZER = "java.lang.ref.Finalizer";
    public static final String VIRTUAL_THREAD = "java.lang.VirtualThread";

    /** Holds the directory of an open jar. */
    public static final String JAR_INDEX = "java.util.zip.ZipFile$Source";

    private static final String STACK_CHUNK = "jdk.internal.vm.StackChunk";
    private static final String BUILT_IN_LOADERS = "jdk.internal.loader.ClassLoaders$";

    private JdkClasses() {}

    /** By its module, since a name proves nothing: {@code com.sun.acme} may be an application's. */
    public static boolean isJdk(Class<?> type) {
        return isJdk(type.getModule());
    }

    /** The application's loaders define some of the JDK's modules too: those of its tools, and of proxies. */
    @SuppressWarnings("ReferenceEquality") // A host's equals must not run.
    public static boolean isJdk(Module module) {
        ClassLoader loader = module.getClassLoader();
        return module.isNamed()
                && (loader == null
                        || loader == ClassLoader.getPlatformClassLoader()
                        || module.getName().startsWith("jdk."));
    }

    /** Whether the loader lives as long as the JVM. A custom system loader does, but as a root like any other object. */
    public static boolean isPermanent(@Nullable ClassLoader loader) {
        return permanentLoaderName(loader) != null;
    }

    /** {@code bootstrap}, {@code platform} or {@code app} for the loaders that never die; null for any other. */
    public static @Nullable String permanentLoaderName(@Nullable ClassLoader loader) {
        return loader == null
                ? "bootstrap"
                : permanentNameOfLoaderClass(loader.getClass().getName());
    }

    /** The same, from the name of the loader's class. */
    public static @Nullable String permanentNameOfLoaderClass(String className) {
        return switch (className) {
            case BUILT_IN_LOADERS + "BootClassLoader" -> "bootstrap";
            case BUILT_IN_LOADERS + "PlatformClassLoader" -> "platform";
            case BUILT_IN_LOADERS + "AppClassLoader" -> "app";
            default -> null;
        };
    }

    /**
     * A name without the part that differs from run to run. A hidden class's name ends in an address, and before that
     * JDK 17 gives a lambda a serial number.
     */
    public static String withoutAddress(String name) {
        return name.indexOf('/') < 0 ? name : name.replaceFirst("((?<=\\$\\$Lambda)\\$\\d+)?/0x\\p{XDigit}+", "");
    }

    /** Whether its instances are the stacks of virtual threads, which differ in size. */
    public static boolean isStackChunk(Class<?> type) {
        return type.getClassLoader() == null && type.getName().equals(STACK_CHUNK);
    }

    /** Whether a row of jmap's stands for gaps in the heap. */
    public static boolean isFiller(String className) {
        return className.contains("jdk.internal.vm.Filler");
    }

    /** The CDS archive holds mirrors, interned strings, resolved constants, box caches and the module graph. */
    public static boolean mayBeArchived(String className) {
        return className.matches(
                "\\[+[BCI]|(\\[+L)?(java\\.lang|java\\.util|jdk\\.internal\\.(module|loader|math)|sun\\.util\\.locale)\\..*");
    }
}
