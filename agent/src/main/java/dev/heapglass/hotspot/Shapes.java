package dev.heapglass.hotspot;

import org.jspecify.annotations.Nullable;

/** The layout of classes. Thread-safe; loads no class, runs no initialiser and keeps no class alive. */
public interface Shapes {
    /** The shape of {@code instance}, which is not an array, and so of every instance of its class. */
    Shape of(Object instance);

    /** The size of the mirror {@code type} with its static fields, and the offsets of its static references. */
    Shape staticsOf(Class<?> type);

    /** The objects that the constant pool of {@code type} has resolved, or null if there are none or they cannot be seen. */
    @Nullable
    Object constantsOf(Class<?> type);

    /** Whether {@code type} lives as long as its loader. Only a hidden class not defined as strong can die sooner. */
    boolean livesWithLoader(Class<?> type);
}
