package dev.heapglass.jdk;

import static dev.heapglass.jdk.Raw.UNSAFE;

import java.lang.reflect.Array;
import java.util.concurrent.ThreadLocalRandom;

/** 64-bit hashes of strings and primitive arrays. Nothing is written, not even a string's cached hash code. */
public final class Contents {
    /** Hashes mean nothing outside this process. */
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** A counted loop may have no safepoint, so a large array is hashed in runs of this many bytes. */
    private static final int RUN_BYTES = 1 << 16;

    private Contents() {}

    /** Equal for equal strings, and for equal primitive arrays of one type. 0 for any other object. */
    public static long hash(Object object) {
        if (object instanceof String) {
            Object value = JdkField.STRING_VALUE.reference(object);
            return value == null ? 0 : mix(hash(value) + UNSAFE.getByte(object, JdkField.STRING_CODER.offset()));
        }
        if (!object.getClass().isArray() || object instanceof Object[]) {
            return 0;
        }
        ArrayLayout layout = ArrayLayout.of(object);
        long bytes = (long) Array.getLength(object) * layout.elementBytes();
        long kind = layout.type().getName().charAt(1);
        return hash(object, layout.baseOffset(), bytes, mix(SEED + (bytes << Byte.SIZE) + kind));
    }

    private static long hash(Object array, long start, long bytes, long seed) {
        long hash = seed;
        long at = start;
        long end = start + bytes;
        while (end - at >= Long.BYTES) {
            int words = (int) Math.min(RUN_BYTES, end - at) / Long.BYTES;
            for (int word = 0; word < words; word++) {
                hash = mix(hash + UNSAFE.getLongUnaligned(array, at + (long) word * Long.BYTES));
            }
            at += (long) words * Long.BYTES;
        }
        long tail = 0;
        for (; at < end; at++) {
            tail = tail << Byte.SIZE | (UNSAFE.getByte(array, at) & 0xFF);
        }
        return mix(mix(hash + tail));
    }

    /** A bijection, so arrays that differ in one word never collide. */
    private static long mix(long value) {
        long product = (value ^ value >>> 32) * MULTIPLIER;
        return product ^ product >>> 29;
    }
}
