package dev.heapglass.refs;

/** The tests of {@code ReferenceProcessor::discover_reference}, in its order. The first that matches decides. */
public enum Rule {
    /** The GC meets the reference while it keeps the objects of finalizers alive, and takes it for a strong one. */
    DISCOVERY_OFF,
    /** It is cleared, or a GC has already queued it. */
    NOT_ACTIVE,
    /** It lies outside the part of the heap that is collected, and so is strong. */
    OUTSIDE_SPAN,
    REFERENT_ALIVE,
    /** It is soft, and was used recently enough. */
    SOFT_POLICY,
    ALREADY_DISCOVERED,
    /** It is of none of the four kinds. */
    NO_LIST,
    /** It goes on its kind's list, and the processing phases settle it. */
    DISCOVERED
}
