package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

import dev.heapglass.vm.FieldProbe.Found;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fields of any class, those hidden from reflection included, but not those that the VM injects. No class is loaded,
 * linked or initialised, and no loader is called. Nothing is cached, so no class is held; a look-up costs microseconds.
 * Array and primitive classes have no fields.
 */
public final class DeclaredFields {
    private static final int FIRST_INSTANCE_OFFSET = (int) UNSAFE.objectFieldOffset(Landmarks.class, "firstInInstance");
    private static final int FIRST_STATIC_OFFSET = (int) UNSAFE.objectFieldOffset(Landmarks.class, "FIRST_IN_MIRROR");
    /** Contended padding of the default width may follow a superclass, start a class and start a group of fields. */
    private static final int WIDEST_GAP = 3 * 128 + Long.BYTES;

    private DeclaredFields() {}

    @SuppressWarnings("unused") // Only their offsets matter.
    private static final class Landmarks {
        private static final Object FIRST_IN_MIRROR = "";
        private byte firstInInstance;
    }

    /** The size of an object's header, and so the offset of its first field. */
    public static int headerBytes() {
        return FIRST_INSTANCE_OFFSET;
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
        return new DeclaredField(found.name(), declaring.getName(), found.descriptor(), false, offset);
    }

    /** The static field that starts at {@code offset} in the mirror {@code type}. */
    public static @Nullable DeclaredField staticFieldAt(Class<?> type, int offset) {
        Found found = FieldProbe.at(type, offset, true);
        return found != null && declaresStatic(type, found, offset)
                ? new DeclaredField(found.name(), type.getName(), found.descriptor(), true, offset)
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
        int lastEnd = FIRST_INSTANCE_OFFSET;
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
        try {
            // This looks in the class alone, but at instance fields too.
            if (UNSAFE.objectFieldOffset(type, found.name()) != offset) {
                return false;
            }
        } catch (InternalError noSuchField) {
            return false;
        }
        Found inInstance = FieldProbe.at(type, offset, false);
        return inInstance == null || !inInstance.name().equals(found.name());
    }
}
