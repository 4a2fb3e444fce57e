package dev.heapglass.refs;

/** What discovery asks about a reference. */
interface Candidate {
    Kind kind();

    boolean hasReferent();

    boolean hasNext();

    boolean inSpan();

    boolean referentInSpan();

    /** Whether the referent is known to survive. */
    boolean referentAlive();

    /** Asked of a soft reference only. */
    long timestamp();

    /** Whether this collection has put it on a list before. */
    boolean onList();
}
