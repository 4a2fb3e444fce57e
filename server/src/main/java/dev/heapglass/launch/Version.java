package dev.heapglass.launch;

import java.util.Objects;

/** The release of heapglass, from the jar's manifest. */
public final class Version {
    private Version() {}

    public static String get() {
        return Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
