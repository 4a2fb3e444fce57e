package dev.heapglass.walk;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * A class that a walk met. It does not keep the class alive, so results may be stored.
 *
 * @param index dense from 0 within one walk
 * @param name as jmap prints it
 * @param module {@code name@version} or {@code name}; null for an unnamed module
 * @param isJdk whether it is one of the JDK's classes
 * @param isPermanent whether its loader lives as long as the JVM
 * @param loader {@code bootstrap}, {@code platform}, {@code app}, or the loader's class and identity hash
 */
public record WalkedClass(
        int index,
        String name,
        @Nullable String module,
        boolean isJdk,
        boolean isPermanent,
        String loader,
        WeakReference<Class<?>> type) {}
