package dev.heapglass.base;

/** The heap changed in a way that this attempt at a walk cannot follow. Another attempt may fare better. */
@SuppressWarnings("StaticAssignmentOfThrowable") // They have no stack trace and never change.
public final class HeapChanged extends RuntimeException {
    // Made in advance, since they may be thrown when the heap is full.
    public static final HeapChanged MOVED = new HeapChanged("collections kept moving the objects that it had marked");
    public static final HeapChanged FILLING_UP = new HeapChanged("the heap was filling up, and the host comes first");

    /** The attempt has counted objects that were never all alive at once. */
    public static final HeapChanged OUTRUN =
            new HeapChanged("the host replaced objects faster than they could be counted");

    private static final long serialVersionUID = 1;

    /** @param what a clause that completes "the walk stopped because" */
    public HeapChanged(String what) {
        super(what, null, false, false);
    }
}
