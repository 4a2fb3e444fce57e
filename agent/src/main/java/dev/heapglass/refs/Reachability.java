package dev.heapglass.refs;

/** The strongest thing that holds an object, in the order a walk finds out. */
public enum Reachability {
    /** Fields alone lead to it from a class or a thread. */
    STRONG,
    /** Only a thread's frames lead to it. */
    STACK,
    SOFT,
    WEAK,
    FINALIZER,
    PHANTOM
}
