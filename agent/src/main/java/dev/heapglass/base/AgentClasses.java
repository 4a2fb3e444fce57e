package dev.heapglass.base;

import org.jspecify.annotations.Nullable;

/** Tells the agent's own classes from the host's. */
public final class AgentClasses {
    private static final ClassLoader OURS = AgentClasses.class.getClassLoader();

    /** False where the agent's classes are on the class path, as in unit tests. */
    private static final boolean ISOLATED = "heapglass".equals(OURS.getName());

    private AgentClasses() {}

    /** Whether this is the agent's private loader. */
    @SuppressWarnings("ReferenceEquality") // A host's equals must not run.
    public static boolean isOurLoader(@Nullable ClassLoader loader) {
        return ISOLATED && loader == OURS;
    }

    /** The hooks and the entry points are in the JVM's loaders, and the rest is in ours. */
    public static boolean isOurs(Class<?> type) {
        return type == AgentThread.class
                || isOurLoader(type.getClassLoader())
                || type.getPackageName().equals("dev.heapglass.hook")
                || type.getPackageName().equals("dev.heapglass.boot");
    }
}
