package dev.heapglass.hotspot;

import java.io.File;
import jdk.internal.access.SharedSecrets;

/** Finds the symbols that the running JVM's own library exports. */
final class Libjvm {
    private Libjvm() {}

    /**
     * The address of {@code symbol}, through the libraries of the bootstrap loader. On Linux and macOS a look-up in one of
     * those also searches libjvm, which it depends on. On Windows it does not, so libjvm is added to them.
     *
     * @throws VmTables.Mismatch if it cannot be found
     */
    static long address(String symbol) {
        try {
            long address = amongBootLibraries(symbol);
            address = address != 0 ? address : inOwnFile(symbol);
            if (address == 0) {
                throw new VmTables.Mismatch("libjvm does not export " + symbol);
            }
            return address;
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new VmTables.Mismatch("cannot look up " + symbol + ": " + e);
        }
    }

    static long amongBootLibraries(String symbol) throws ReflectiveOperationException {
        return find(bootLibraries(), "NativeLibraries", symbol);
    }

    /** Opening a library that is loaded already gives the loaded one. */
    static long inOwnFile(String symbol) throws ReflectiveOperationException {
        String variant = System.getProperty("java.vm.name", "").contains("Client") ? "client" : "server";
        File folder = new File(System.getProperty("sun.boot.library.path"), variant);
        Object library = internal("NativeLibraries")
                .getMethod("loadLibrary", Class.class, File.class)
                .invoke(bootLibraries(), Object.class, new File(folder, System.mapLibraryName("jvm")));
        return library == null ? 0 : find(library, "NativeLibrary", symbol);
    }

    private static Object bootLibraries() throws ReflectiveOperationException {
        SharedSecrets.getJavaLangAccess()
                .addExports(Object.class.getModule(), "jdk.internal.loader", Libjvm.class.getModule());
        return internal("BootLoader").getMethod("getNativeLibraries").invoke(null);
    }

    private static long find(Object where, String className, String symbol) throws ReflectiveOperationException {
        return (Long) internal(className).getMethod("find", String.class).invoke(where, symbol);
    }

    private static Class<?> internal(String className) throws ClassNotFoundException {
        return Class.forName("jdk.internal.loader." + className);
    }
}
