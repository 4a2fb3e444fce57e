package dev.heapglass.hotspot;

import static dev.heapglass.jdk.Raw.UNSAFE;

import dev.heapglass.jdk.Raw;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads addresses under G1 in about a nanosecond and without allocating: {@link Addresses} for code that runs at every
 * store. A probe serves one thread, which replaces it after each GC. It is then always in eden, where G1's own barrier
 * needs no fence and dirties no card for it.
 */
@SuppressWarnings({"unused", "FieldCanBeLocal"}) // The reference is read as a number, and the padding not at all.
public final class AddressProbe {
    private static final boolean COMPRESSED = Raw.REFERENCE_BYTES == Integer.BYTES;
    private static final Addresses ADDRESSES =
            Objects.requireNonNull(VmStructures.running().addresses());
    private static final long REFERENCE_OFFSET = UNSAFE.objectFieldOffset(AddressProbe.class, "reference");

    /** Not a constant: C2 drops the intrinsic for a number that it knows to be a reference. */
    private final long offset = REFERENCE_OFFSET;

    /** Keeps two threads' probes off one cache line. */
    private long pad1, pad2, pad3, pad4, pad5, pad6, pad7;

    private @Nullable Object reference;

    /** Must be followed by {@link #forget}. */
    public long addressOf(Object object) {
        reference = object;
        return COMPRESSED
                ? ADDRESSES.base() + (Integer.toUnsignedLong(UNSAFE.getInt(this, offset)) << ADDRESSES.shift())
                : UNSAFE.getLong(this, offset);
    }

    /** Skips G1's pre-write barrier, which is sound: the object came from the caller, and was never held only here. */
    public void forget() {
        if (COMPRESSED) {
            UNSAFE.putInt(this, offset, 0);
        } else {
            UNSAFE.putLong(this, offset, 0);
        }
    }
}
