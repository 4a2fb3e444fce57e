package dev.heapglass.rewrite;

import dev.heapglass.base.Refusal;
import dev.heapglass.jdk.BootLoader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.HashSet;
import java.util.Set;

/**
 * Puts the classes of {@code dev.heapglass.hook} into the bootstrap loader, where rewritten code can call them. Our own
 * loader asks its parent first, so the agent's code then uses the same classes by their plain names.
 *
 * <p>A bootstrap class never unloads. One left by an earlier agent is reused: it keeps its static fields and takes this
 * jar's method bodies. So a hook must drop every object of the agent's when that stops, and a release that changes a
 * hook's fields or signatures must rename it.
 */
public final class BootHooks {
    private static final Set<String> defined = new HashSet<>();

    private BootHooks() {}

    /**
     * Call this before any class that mentions the hooks is linked, or our loader may define copies of its own.
     *
     * @param names binary names, nested classes included, each after its supertypes
     */
    public static synchronized void define(Instrumentation instrumentation, String... names) {
        for (String name : names) {
            if (defined.contains(name)) {
                continue;
            }
            Class<?> earlier = BootLoader.find(name);
            if (earlier == null) {
                BootLoader.define(name, classFile(name));
            } else {
                update(instrumentation, earlier);
            }
            defined.add(name);
        }
    }

    private static void update(Instrumentation instrumentation, Class<?> hook) {
        try {
            instrumentation.redefineClasses(new ClassDefinition(hook, classFile(hook.getName())));
        } catch (ClassNotFoundException | UnmodifiableClassException | UnsupportedOperationException e) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "another version of heapglass left " + hook.getName() + " in this JVM, and it cannot be replaced ("
                            + e.getMessage() + "); attach that version, or restart the JVM");
        }
    }

    private static byte[] classFile(String name) {
        // Through the module, which asks our loader alone and does not search the JDK's image first.
        try (InputStream in = BootHooks.class.getModule().getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new IllegalArgumentException("the jar has no class " + name);
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
