package dev.heapglass.base;

/** A request that cannot be met. Its message names the cause and the fix, and is shown to the user as it is. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Whose problem it is. */
    public enum Kind {
        /** The request is wrong, or asks for what this JVM cannot do. */
        INVALID,
        /** It names something that does not exist. */
        NOT_FOUND,
        /** It names something that has expired. */
        GONE,
        /** It clashes with work in progress, or with a limit on stored things. */
        CONFLICT,
        /** An option forbids it. */
        FORBIDDEN,
        /** The host cannot spare the memory. */
        NO_MEMORY
    }

    private final Kind kind;

    public Refusal(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
