package dev.heapglass.retention;

/** How a step of a path is reached from the step before. */
public enum Via {
    /** It is a root, of the kind that {@link Step#root} gives. */
    ROOT,

    STATIC_FIELD,
    FIELD,
    /** Of an array or a collection. */
    ELEMENT,
    KEY,
    VALUE,
    /** A thread's value for a {@code ThreadLocal}. */
    THREAD_LOCAL,
    /** A collection's own table, node or backing collection. Only the last step of a path is one. */
    INTERNAL,
    /** In a thread's frames. */
    LOCAL,
    REFERENT,
    /** From an object to its class. */
    CLASS,
    /** From a loader to a class that it defined. */
    DEFINED_CLASS,
    /** From a class to what its constant pool has resolved. */
    CONSTANTS,
    /** Through more steps than merged paths follow. */
    DEEPER
}
