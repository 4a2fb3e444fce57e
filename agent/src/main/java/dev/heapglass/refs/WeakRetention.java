package dev.heapglass.refs;

/** How objects that no strong path reaches are held. Each object counts once, under the first that applies. */
public enum WeakRetention {
    /** By soft references that the policy keeps. */
    SOFT_KEPT(Reachability.SOFT, true),
    /** By objects that already wait for the finalizer thread. */
    FINALIZER_QUEUED(Reachability.FINALIZER, true),
    /** By objects that this GC hands to the finalizer thread. */
    FINALIZER_NEXT(Reachability.FINALIZER, true),
    /** By phantom references under JDK 7's rules. */
    PHANTOM_KEPT(Reachability.PHANTOM, true),
    SOFT_CLEARED(Reachability.SOFT, false),
    WEAK_CLEARED(Reachability.WEAK, false),
    PHANTOM_CLEARED(Reachability.PHANTOM, false);

    private final Reachability hold;
    private final boolean survives;

    WeakRetention(Reachability hold, boolean survives) {
        this.hold = hold;
        this.survives = survives;
    }

    public Reachability hold() {
        return hold;
    }

    /** Whether such objects outlive the GC. */
    public boolean survives() {
        return survives;
    }
}
