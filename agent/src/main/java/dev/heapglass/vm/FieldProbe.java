package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Asks the VM which field lies at an offset.
 *
 * <p>{@code MethodHandleNatives.expand} fills in the name and type of a {@code MemberName} that holds only a class and an
 * offset (methodHandles.cpp, {@code expand_MemberName}). Unlike reflection and {@code resolve}, it neither links the class nor
 * resolves the type, so no loader is called. The VM only compares the offset with its own field table: any value is safe.
 * It answers a miss with an {@link InternalError}, which costs a few microseconds.
 */
final class FieldProbe {
    /** {@code MethodHandleNatives.Constants.MN_IS_FIELD}. */
    private static final int IS_FIELD = 0x40000;

    private static final Class<?> MEMBER_NAME;
    private static final Method EXPAND;
    private static final Field CLASS;
    private static final Field NAME;
    private static final Field TYPE;
    private static final Field FLAGS;
    private static final long VM_INDEX_OFFSET;

    static {
        try {
            MEMBER_NAME = Class.forName("java.lang.invoke.MemberName");
            Class<?> natives = Class.forName("java.lang.invoke.MethodHandleNatives");
            EXPAND = natives.getDeclaredMethod("expand", MEMBER_NAME);
            Method init = natives.getDeclaredMethod("init", MEMBER_NAME, Object.class);
            CLASS = MEMBER_NAME.getDeclaredField("clazz");
            NAME = MEMBER_NAME.getDeclaredField("name");
            TYPE = MEMBER_NAME.getDeclaredField("type");
            FLAGS = MEMBER_NAME.getDeclaredField("flags");
            AccessibleObject.setAccessible(new AccessibleObject[] {EXPAND, init, CLASS, NAME, TYPE, FLAGS}, true);
            VM_INDEX_OFFSET = findVmIndex(init);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JVM's method handles are not those of HotSpot 17 to 25", e);
        }
    }

    private FieldProbe() {}

    /** What the VM tells of a field. It does not tell which class declares it. */
    record Found(String name, String descriptor) {}

    /** The field at {@code offset} in {@code type} or else in its nearest superclass that has one, statics included. */
    static @Nullable Found at(Class<?> type, int offset, boolean isStatic) {
        if (type == Object.class || type.isArray() || type.isPrimitive()) {
            // The VM would take the last two for instance classes.
            return null;
        }
        try {
            Object member = UNSAFE.allocateInstance(MEMBER_NAME);
            CLASS.set(member, type);
            FLAGS.setInt(member, isStatic ? IS_FIELD | Modifier.STATIC : IS_FIELD);
            UNSAFE.putAddress(member, VM_INDEX_OFFSET, offset);
            EXPAND.invoke(null, member);
            Object fieldType = TYPE.get(member);
            return new Found(
                    (String) NAME.get(member),
                    fieldType instanceof Class<?> wellKnown ? wellKnown.descriptorString() : (String) fieldType);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error && !(error instanceof InternalError)) {
                throw error;
            }
            return null;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot fill in a MemberName", e);
        }
    }

    /**
     * Where a {@code MemberName} keeps its field's offset. The VM injects that word, so it has no name: it is the one that
     * holds the right value for each of two known fields. Words are laid out before references, which bounds the search.
     */
    private static long findVmIndex(Method init) throws ReflectiveOperationException {
        Object ofName = UNSAFE.allocateInstance(MEMBER_NAME);
        Object ofType = UNSAFE.allocateInstance(MEMBER_NAME);
        init.invoke(null, ofName, NAME);
        init.invoke(null, ofType, TYPE);
        long nameOffset = UNSAFE.objectFieldOffset(NAME);
        long typeOffset = UNSAFE.objectFieldOffset(TYPE);
        for (long word = Unsafe.ADDRESS_SIZE; word < typeOffset; word += Unsafe.ADDRESS_SIZE) {
            if (UNSAFE.getAddress(ofName, word) == nameOffset && UNSAFE.getAddress(ofType, word) == typeOffset) {
                return word;
            }
        }
        throw new NoSuchFieldException("MemberName.vmindex");
    }
}
