package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

import org.jspecify.annotations.Nullable;

/**
 * Reads addresses under G1 in about a nanosecond and without allocating: {@link Addresses} for code that runs at every
 * store. A probe serves one thread, which replaces it after each GC. It is then always in eden, where G1's own barrier
 * needs no fence and dirties no card for it.
 */
@SuppressWarnings({"unused", "FieldCanBeLocal"}) // The reference is read as a number, and the padding not at all.
public final class AddressProbe {
    private static final boolean COMPRESSED = Raw.REFERENCE_BYTES == Integer.BYTES;
    private static final long REFERENCE_OFFSET = Raw.fieldOffset(AddressProbe.class, "reference");
    private static final long BASE;
    private static final int SHIFT;

    static {
        // What the compressed references 0 and 1 decode to.
        Addresses addresses = new Addresses(new VmTables());
        int[] references = {0, 1};
        BASE = COMPRESSED ? addresses.at(references, 0) : 0;
        SHIFT = COMPRESSED ? Long.numberOfTrailingZeros(addresses.at(references, 1) - BASE) : 0;
    }

    /** Not a constant: C2 drops the intrinsic for a number that it knows to be a reference. */
    private final long offset = REFERENCE_OFFSET;

    /** Keeps two threads' probes off one cache line. */
    private long pad1, pad2, pad3, pad4, pad5, pad6, pad7;

    private @Nullable Object reference;

    /** Must be followed by {@link #forget}. */
    public long addressOf(Object object) {
        reference = object;
        return COMPRESSED
                ? BASE + (Integer.toUnsignedLong(UNSAFE.getInt(this, offset)) << SHIFT)
                : UNSAFE.getLong(this, offset);
    }

    public void forget() {
        reference = null;
    }
}
