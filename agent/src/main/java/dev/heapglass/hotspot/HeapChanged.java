package dev.heapglass.hotspot;

/** The heap changed in a way that this attempt at a walk cannot follow. Another attempt may fare better. */
public final class HeapChanged extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** @param what a clause that completes "the walk stopped because" */
    public HeapChanged(String what) {
        super(what, null, false, false);
    }
}
