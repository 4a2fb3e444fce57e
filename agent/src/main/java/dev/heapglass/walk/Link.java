package dev.heapglass.walk;

/** The edges that are no field, array element or {@link RootKind root}. */
public enum Link {

    /** From an object to its class. */
    CLASS,
    /** From a loader to a class that it defined, or from a hidden class to its array classes. */
    DEFINED_CLASS,
    /** From a class to the array of what its constant pool has resolved. */
    CONSTANTS,
    /** From a thread to what its frames hold. */
    LOCAL,
    /** From a reference to a referent that the GC would keep. */
    REFERENT;

    private static final Link[] ALL = values();

    /** The negative number that stands for this link among field offsets and array indexes. */
    @SuppressWarnings("EnumOrdinal") // Labels never leave the process.
    public int label() {
        return ~ordinal();
    }

    /** The link with this negative label. */
    public static Link of(int label) {
        return ALL[~label];
    }
}
