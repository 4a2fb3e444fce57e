package dev.heapglass.jdk;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** Unchecked access to objects and native memory. A wrong offset or address crashes the host: callers say why theirs is right. */
public final class Raw {
    /** For the packages {@code jdk} and {@code hotspot} alone. */
    public static final Unsafe UNSAFE = Unsafe.getUnsafe();

    /** The width of a reference in the heap. */
    public static final int REFERENCE_BYTES = UNSAFE.arrayIndexScale(Object[].class);

    /** The offset of an object array's first element. */
    public static final long ELEMENTS_OFFSET = arrayBaseOffset(Object[].class);

    /** The size of an object's header, and so the offset of its first field. */
    public static final int HEADER_BYTES = (int) UNSAFE.objectFieldOffset(OneByte.class, "only");

    /** Whether the class word is part of the mark word. The smallest object then has 8 bytes, and otherwise 16. */
    public static final boolean COMPACT_HEADERS = HEADER_BYTES <= Long.BYTES;

    private static final int CLASS_WORD_SHIFT = COMPACT_HEADERS ? 10 : 0;

    /** Not final: C2 calls into the VM for a read at the class word's offset if it knows the offset. */
    @SuppressWarnings("FieldCanBeFinal")
    private static long classWordOffset = COMPACT_HEADERS ? 4 : 8;

    private Raw() {}

    @SuppressWarnings("unused") // Only its offset matters.
    private static final class OneByte {
        private byte only;
    }

    /** Reads a reference with the collector's barriers. Not for a {@code Reference}'s referent. */
    public static @Nullable Object reference(@Nullable Object holder, long offset) {
        return UNSAFE.getReference(holder, offset);
    }

    /** The bits of an object's header that tell its class, good as a hash of the class. Any four bytes would be safe. */
    public static int classHint(Object object) {
        return UNSAFE.getInt(object, classWordOffset) >>> CLASS_WORD_SHIFT;
    }

    public static byte getByte(Object holder, long offset) {
        return UNSAFE.getByte(holder, offset);
    }

    public static int getInt(Object holder, long offset) {
        return UNSAFE.getInt(holder, offset);
    }

    public static long getLong(Object holder, long offset) {
        return UNSAFE.getLong(holder, offset);
    }

    public static int getInt(long address) {
        return UNSAFE.getInt(address);
    }

    public static void putInt(long address, int value) {
        UNSAFE.putInt(address, value);
    }

    /** From the start of an instance, or of the class's mirror if the field is static. */
    public static long offsetOf(Field field) {
        return Modifier.isStatic(field.getModifiers())
                ? UNSAFE.staticFieldOffset(field)
                : UNSAFE.objectFieldOffset(field);
    }

    /** The bytes before an array's first element. */
    public static int arrayBaseOffset(Class<?> arrayType) {
        try {
            // Returns int on JDK 17 and long on 25, so it cannot be linked against.
            Object offset =
                    Unsafe.class.getMethod("arrayBaseOffset", Class.class).invoke(UNSAFE, arrayType);
            return ((Number) offset).intValue();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JDK's Unsafe has no arrayBaseOffset", e);
        }
    }

    /** The width of an array's element. */
    public static int arrayElementBytes(Class<?> arrayType) {
        return UNSAFE.arrayIndexScale(arrayType);
    }
}
