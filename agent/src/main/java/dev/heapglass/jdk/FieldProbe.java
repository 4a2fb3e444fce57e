package dev.heapglass.jdk;

import static dev.heapglass.jdk.Raw.UNSAFE;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Objects;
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

    /** Null if {@link Feature#FIELD_NAMES} is off. */
    private static final @Nullable Calls CALLS = link();

    private FieldProbe() {}

    /** @param vmIndexOffset where a {@code MemberName} keeps its field's offset */
    private record Calls(Method expand, long vmIndexOffset) {}

    static boolean works() {
        return CALLS != null;
    }

    private static @Nullable Calls link() {
        if (!Feature.FIELD_NAMES.isOn()) {
            return null;
        }
        try {
            Class<?> natives = Class.forName("java.lang.invoke.MethodHandleNatives");
            Method expand = natives.getDeclaredMethod("expand", JdkField.MEMBER_NAME.declarer());
            Method init = natives.getDeclaredMethod("init", JdkField.MEMBER_NAME.declarer(), Object.class);
            AccessibleObject.setAccessible(new AccessibleObject[] {expand, init}, true);
            return new Calls(expand, findVmIndex(init));
        } catch (ReflectiveOperationException e) {
            Feature.FIELD_NAMES.switchOff("this JDK's method handles work in another way (" + e + ")");
            return null;
        }
    }

    /** What the VM tells of a field. It does not tell which class declares it. */
    record Found(String name, String descriptor) {}

    /** The field at {@code offset} in {@code type} or else in its nearest superclass that has one, statics included. */
    static @Nullable Found at(Class<?> type, int offset, boolean isStatic) {
        if (CALLS == null || type == Object.class || type.isArray() || type.isPrimitive()) {
            // The VM would take the last two for instance classes.
            return null;
        }
        try {
            Object member = newMember();
            UNSAFE.putReference(member, JdkField.MEMBER_CLASS.offset(), type);
            UNSAFE.putInt(member, JdkField.MEMBER_FLAGS.offset(), isStatic ? IS_FIELD | Modifier.STATIC : IS_FIELD);
            UNSAFE.putAddress(member, CALLS.vmIndexOffset, offset);
            CALLS.expand.invoke(null, member);
            Object fieldType = Objects.requireNonNull(JdkField.MEMBER_TYPE.reference(member));
            return new Found(
                    (String) Objects.requireNonNull(JdkField.MEMBER_NAME.reference(member)),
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

    private static Object newMember() throws InstantiationException {
        return UNSAFE.allocateInstance(JdkField.MEMBER_NAME.declarer());
    }

    /**
     * The VM injects the word that holds the offset, so it has no name: it is the one that
     * holds the right value for each of two known fields. Words are laid out before references, which bounds the search.
     */
    private static long findVmIndex(Method init) throws ReflectiveOperationException {
        Object ofName = newMember();
        Object ofType = newMember();
        Class<?> member = JdkField.MEMBER_NAME.declarer();
        init.invoke(null, ofName, member.getDeclaredField(JdkField.MEMBER_NAME.fieldName()));
        init.invoke(null, ofType, member.getDeclaredField(JdkField.MEMBER_TYPE.fieldName()));
        long nameOffset = JdkField.MEMBER_NAME.offset();
        long typeOffset = JdkField.MEMBER_TYPE.offset();
        for (long word = Unsafe.ADDRESS_SIZE; word < typeOffset; word += Unsafe.ADDRESS_SIZE) {
            if (UNSAFE.getAddress(ofName, word) == nameOffset && UNSAFE.getAddress(ofType, word) == typeOffset) {
                return word;
            }
        }
        throw new NoSuchFieldException("MemberName.vmindex");
    }
}
