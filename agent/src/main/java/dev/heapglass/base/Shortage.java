package dev.heapglass.base;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A resource that the host has too little of. Each has its refusal ready, since there may be no room to make one. */
public enum Shortage {
    HEAP("the host's heap is too full for this request: free some, or raise -Xmx."
            + " Data that the host has just dropped counts until the next GC"),
    CALM("the host's heap is so full that one full GC follows another, and this request would bring them faster:"
            + " take load off the host, or raise -Xmx"),
    METASPACE("the host has too little Metaspace left for the code that this request runs:"
            + " unload classes, or raise -XX:MaxMetaspaceSize"),
    CLASS_SPACE("the host has too little compressed class space, a part of Metaspace, left for the code that this"
            + " request runs: unload classes, or raise -XX:CompressedClassSpaceSize"),
    DIRECT_MEMORY("the host's direct memory is used up: free some, or raise -XX:MaxDirectMemorySize"),
    NATIVE_MEMORY("the host's process cannot have more native memory or threads: free some, or raise its limits"),
    /** A class whose initialiser has failed can never be used, so room alone does not help. */
    EARLIER("the host ran out of memory while heapglass was loading this code: free some, then stop and attach again");

    private static final List<Shortage> ALL = List.of(values());

    @SuppressWarnings("ImmutableEnumChecker") // It has no stack trace, cause or suppressed exceptions to change.
    private final Refusal refusal;

    Shortage(String message) {
        refusal = new Refusal(Refusal.Kind.NO_MEMORY, message);
    }

    public String message() {
        return String.valueOf(refusal.getMessage());
    }

    public Refusal refusal() {
        return refusal;
    }

    /** The shortage behind {@code failure} or one of its causes, if any. Allocates nothing. */
    @SuppressWarnings("ReferenceEquality") // Each has one refusal.
    public static @Nullable Shortage behind(Throwable failure) {
        for (int i = 0; i < ALL.size(); i++) {
            if (failure == ALL.get(i).refusal) {
                return ALL.get(i);
            }
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage());
            if (cause instanceof OutOfMemoryError) {
                return named(message);
            } else if (cause instanceof ExceptionInInitializerError && message.contains("OutOfMemoryError")) {
                // The JVM keeps only the text of the error.
                return EARLIER;
            }
        }
        return null;
    }

    /** HotSpot and the JDK tell the resources apart only by these words. */
    private static Shortage named(String message) {
        if (message.contains("Metaspace")) {
            return METASPACE;
        } else if (message.contains("class space")) {
            return CLASS_SPACE;
        } else if (message.contains("buffer memory")) {
            return DIRECT_MEMORY;
        }
        return message.contains("native thread") || message.contains("Unable to allocate") ? NATIVE_MEMORY : HEAP;
    }
}
