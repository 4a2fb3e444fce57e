package dev.heapglass.refs;

/** How objects that no strong path reaches are held. Each object counts once, under the first that applies. */
public enum Held {
    /** By soft references that the policy keeps. */
    SOFT_KEPT(Hold.SOFT, true),
    /** By objects that already wait for the finalizer thread. */
    FINALIZER_QUEUED(Hold.FINALIZER, true),
    /** By objects that this GC hands to the finalizer thread. */
    FINALIZER_NEXT(Hold.FINALIZER, true),
    /** By phantom references under JDK 7's rules. */
    PHANTOM_KEPT(Hold.PHANTOM, true),
    SOFT_CLEARED(Hold.SOFT, false),
    WEAK_CLEARED(Hold.WEAK, false),
    PHANTOM_CLEARED(Hold.PHANTOM, false);

    private final Hold hold;
    private final boolean survives;

    Held(Hold hold, boolean survives) {
        this.hold = hold;
        this.survives = survives;
    }

    public Hold hold() {
        return hold;
    }

    /** Whether such objects outlive the GC. */
    public boolean survives() {
        return survives;
    }
}
