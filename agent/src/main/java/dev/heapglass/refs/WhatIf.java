package dev.heapglass.refs;

import dev.heapglass.jdk.VmFlags;
import java.util.Optional;
import java.util.OptionalLong;

/** How the GC to predict differs from a full GC on the running JVM. What is empty is as this JVM has it. */
public record WhatIf(
        Optional<SoftPolicy.Name> softPolicy, OptionalLong msPerMb, Span span, Optional<Basis> discovery, Rules rules) {
    public static final WhatIf NONE =
            new WhatIf(Optional.empty(), OptionalLong.empty(), Span.FULL, Optional.empty(), Rules.CURRENT);

    /** The basis asked for, or else this JVM's. Only JDK 17 has a flag for it. */
    public Basis basis() {
        return discovery.orElseGet(
                () -> VmFlags.number("RefDiscoveryPolicy", 0) == 1 ? Basis.REFERENT : Basis.REFERENCE);
    }

    /** The part of the heap that is collected. */
    public enum Span {
        FULL,
        YOUNG
    }

    /** Which of the two must lie in the span for a reference to be discovered: {@code -XX:RefDiscoveryPolicy}. */
    public enum Basis {
        REFERENCE,
        REFERENT
    }

    /** The version of the reference processor. */
    public enum Rules {
        CURRENT,
        JDK7
    }
}
