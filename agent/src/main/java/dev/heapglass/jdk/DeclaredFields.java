package dev.heapglass.jdk;

import static dev.heapglass.jdk.Raw.UNSAFE;

import dev.heapglass.base.Refusal;
import dev.heapglass.jdk.FieldProbe.Found;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The fields of any class, those hidden from reflection included, but not those that the VM injects. No class is loaded,
 * linked or initialised, and no loader is called. Nothing is cached, so no class is held; a look-up costs microseconds.
 * Array and primitive classes have no fields.
 */
public final class DeclaredFields {
    private static final int FIRST_STATIC_OFFSET = firstStaticOffset();
    /** Contended padding of the default width may follow a superclass, start a class and start a group of fields. */
    private static final int WIDEST_GAP = 3 * 128 + Long.BYTES;

    private DeclaredFields() {}

    @SuppressWarnings("unused") // Only its offset matters.
    private static final class Landmark {
        private static final Object FIRST_IN_MIRROR = "";
    }

    /** Another agent may have added a static field before ours. */
    private static int firstStaticOffset() {
        long first = Integer.MAX_VALUE;
        for (Field field : Landmark.class.getDeclaredFields()) {
            first = Modifier.isStatic(field.getModifiers()) ? Math.min(first, Raw.offsetOf(field)) : first;
        }
        return (int) first;
    }

    /** For a caller that cannot do without: while {@link Feature#FIELD_NAMES} is off, every class seems to have no fields. */
    public static void require() {
        if (!FieldProbe.works()) {
            Feature.FIELD_NAMES.require();
        }
    }

    /** The offset of the field of this name and kind that {@code type} itself declares; empty if there is none. */
    public static OptionalLong offsetOf(Class<?> type, String name, boolean isStatic) {
        if (isStatic && !Release.UNSAFE_FINDS_STATICS_BY_NAME) {
            return declaresStaticNamed(type, name) ? firstStaticNamed(type, name) : OptionalLong.empty();
        }
        try {
            return OptionalLong.of(UNSAFE.objectFieldOffset(type, name));
        } catch (InternalError noSuchField) {
            return OptionalLong.empty();
        }
    }

    /** From {@code Object} down to {@code type}. */
    public static Deque<Class<?>> hierarchy(Class<?> type) {
        Deque<Class<?>> levels = new ArrayDeque<>();
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            levels.addFirst(level);
        }
        return levels;
    }

    /** The size of a mirror without static fields. */
    public static int mirrorBaseBytes() {
        return FIRST_STATIC_OFFSET;
    }

    /** The field, perhaps inherited, that starts at {@code offset} in an instance of {@code type}. */
    public static @Nullable DeclaredField instanceFieldAt(Class<?> type, int offset) {
        Found found = FieldProbe.at(type, offset, false);
        if (found == null) {
            return null;
        }
        Class<?> declaring = type;
        while (FieldProbe.at(declaring.getSuperclass(), offset, false) != null) {
            declaring = declaring.getSuperclass();
        }
        return new DeclaredField(
                found.name(), declaring.getName(), JdkClasses.isJdk(declaring), found.descriptor(), false, offset);
    }

    /** The static field that starts at {@code offset} in the mirror {@code type}. */
    public static @Nullable DeclaredField staticFieldAt(Class<?> type, int offset) {
        Found found = FieldProbe.at(type, offset, true);
        return found != null && declaresStatic(type, found, offset)
                ? new DeclaredField(
                        found.name(), type.getName(), JdkClasses.isJdk(type), found.descriptor(), true, offset)
                : null;
    }

    /** The instance fields of {@code type}, inherited ones included, by offset. Takes about a millisecond. */
    public static List<DeclaredField> instanceFields(Class<?> type) {
        return instanceFields(type, Integer.MAX_VALUE, WIDEST_GAP);
    }

    /** The same, and much quicker, when the size of an instance is known. */
    public static List<DeclaredField> instanceFields(Class<?> type, int instanceBytes) {
        return instanceFields(type, instanceBytes, instanceBytes);
    }

    private static List<DeclaredField> instanceFields(Class<?> type, int limit, int widestGap) {
        List<DeclaredField> fields = new ArrayList<>();
        int lastEnd = Raw.HEADER_BYTES;
        int offset = lastEnd;
        while (offset < limit && offset - lastEnd <= widestGap) {
            DeclaredField field = instanceFieldAt(type, offset);
            if (field == null) {
                offset++;
            } else {
                fields.add(field);
                offset += field.width();
                lastEnd = offset;
            }
        }
        return fields;
    }

    /** The static fields that {@code type} itself declares, by offset. */
    public static List<DeclaredField> staticFields(Class<?> type) {
        // References come first, then primitives by falling size (fieldLayoutBuilder.cpp), so only a long can follow a
        // gap.
        List<DeclaredField> fields = new ArrayList<>();
        int offset = FIRST_STATIC_OFFSET;
        while (true) {
            DeclaredField field = staticFieldAt(type, offset);
            if (field != null) {
                fields.add(field);
                offset += field.width();
            } else if (offset % Long.BYTES != 0) {
                offset += Long.BYTES - offset % Long.BYTES;
            } else {
                return fields;
            }
        }
    }

    /** The VM also offers a superclass's static field, which lies in another mirror. In doubt, the answer is no. */
    private static boolean declaresStatic(Class<?> type, Found found, int offset) {
        Class<?> parent = type.getSuperclass();
        if (parent == null || !found.equals(FieldProbe.at(parent, offset, true))) {
            return true;
        }
        // This looks in the class alone, but before JDK 26 at its instance fields too.
        if (offsetOf(type, found.name(), true).orElse(-1) != offset) {
            return false;
        }
        Found inInstance = FieldProbe.at(type, offset, false);
        return inInstance == null || !inInstance.name().equals(found.name());
    }

    /** From JDK 26 Unsafe refuses a static field, but says whether that is why. */
    private static boolean declaresStaticNamed(Class<?> type, String name) {
        try {
            UNSAFE.objectFieldOffset(type, name);
            return false;
        } catch (InternalError refusal) {
            String message = String.valueOf(refusal.getMessage());
            if (!message.endsWith(" a static field") && !message.endsWith(" not found")) {
                throw new Refusal(Refusal.Kind.INVALID, "this JDK's static fields cannot be listed: " + message);
            }
            return message.endsWith(" a static field");
        }
    }

    /** Past the class's own static fields the VM offers those of its superclass, so the first match is the class's own. */
    private static OptionalLong firstStaticNamed(Class<?> type, String name) {
        int offset = FIRST_STATIC_OFFSET;
        while (true) {
            Found found = FieldProbe.at(type, offset, true);
            if (found != null && found.name().equals(name)) {
                return OptionalLong.of(offset);
            } else if (found == null && offset % Long.BYTES == 0) {
                return OptionalLong.empty();
            }
            offset += found == null ? 1 : DeclaredField.width(found.descriptor());
        }
    }
}
