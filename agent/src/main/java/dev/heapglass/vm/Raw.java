package dev.heapglass.vm;

import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** Unchecked access to objects and native memory. A wrong offset or address crashes the host: callers say why theirs is right. */
public final class Raw {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();

    /** The width of a reference in the heap. */
    public static final int REFERENCE_BYTES = UNSAFE.arrayIndexScale(Object[].class);

    /** The offset of an object array's first element. */
    public static final long ELEMENTS_OFFSET = arrayBaseOffset(Object[].class);

    private static final boolean COMPACT_HEADERS = UNSAFE.objectFieldOffset(Integer.class, "value") == 8;
    private static final int CLASS_WORD_SHIFT = COMPACT_HEADERS ? 10 : 0;

    /** Not final: C2 calls into the VM for a read at the class word's offset if it knows the offset. */
    @SuppressWarnings("FieldCanBeFinal")
    private static long classWordOffset = COMPACT_HEADERS ? 4 : 8;

    private Raw() {}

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

    /** The offset of an instance or static field that {@code declarer} itself declares. Loads no class. */
    public static long fieldOffset(Class<?> declarer, String name) {
        return UNSAFE.objectFieldOffset(declarer, name);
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
