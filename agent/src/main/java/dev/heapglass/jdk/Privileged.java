package dev.heapglass.jdk;

import java.security.AccessController;
import java.security.PrivilegedAction;
import org.jspecify.annotations.Nullable;

/**
 * Our code that runs on a host's thread. Under a SecurityManager the host's frames below it would take away its
 * permissions. The subclass must be loaded before a transformer or a hook first needs it.
 */
public abstract class Privileged<T extends @Nullable Object> implements PrivilegedAction<T> {
    /** Calls {@link #run} with the agent's own permissions. */
    @SuppressWarnings("removal") // Only on the releases that have it.
    public final T call() {
        return Release.HAS_SECURITY_MANAGER && System.getSecurityManager() != null
                ? AccessController.doPrivileged(this)
                : run();
    }
}
