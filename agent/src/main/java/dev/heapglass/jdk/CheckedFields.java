package dev.heapglass.jdk;

import static dev.heapglass.jdk.Raw.UNSAFE;

import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads fields of any object, safely: each offset is looked up in the class of the very object that is read, so a stale
 * or wrong one is refused and never used. It holds the classes that it has met, so it is for one request, on one thread.
 */
public final class CheckedFields {
    private final Map<Slot, Optional<DeclaredField>> fields = new HashMap<>();

    private record Slot(Class<?> type, int offset, boolean isStatic) {}

    /** Whether a reference field of Java's starts at {@code offset} in {@code holder}. A class has its static fields too. */
    public boolean hasReferenceAt(Object holder, int offset) {
        return fieldAt(holder, offset).filter(DeclaredField::isReference).isPresent();
    }

    /** The value at an offset for which {@link #hasReferenceAt} is true. */
    public @Nullable Object referenceAt(Object holder, int offset) {
        return read(
                holder,
                fieldAt(holder, offset).filter(DeclaredField::isReference).orElseThrow());
    }

    /** The static fields of a class, or the instance fields of another object, with their values, primitives boxed. */
    public static Map<DeclaredField, @Nullable Object> readAll(Object holder) {
        Map<DeclaredField, @Nullable Object> values = new LinkedHashMap<>();
        for (DeclaredField field : holder instanceof Class<?> type
                ? DeclaredFields.staticFields(type)
                : DeclaredFields.instanceFields(holder.getClass())) {
            if (!isOfReference(field, JdkField.DISCOVERED)) {
                values.put(field, read(holder, field));
            }
        }
        return values;
    }

    private Optional<DeclaredField> fieldAt(Object holder, int offset) {
        Slot slot = holder instanceof Class<?> type && offset >= DeclaredFields.mirrorBaseBytes()
                ? new Slot(type, offset, true)
                : new Slot(holder.getClass(), offset, false);
        return fields.computeIfAbsent(slot, CheckedFields::lookUp);
    }

    /** The GC owns {@code discovered}, which must never be read as a reference. */
    private static Optional<DeclaredField> lookUp(Slot slot) {
        return Optional.ofNullable(
                        slot.isStatic
                                ? DeclaredFields.staticFieldAt(slot.type, slot.offset)
                                : DeclaredFields.instanceFieldAt(slot.type, slot.offset))
                .filter(field -> !isOfReference(field, JdkField.DISCOVERED));
    }

    private static boolean isOfReference(DeclaredField field, JdkField wanted) {
        return field.name().equals(wanted.fieldName()) && field.declaringClass().equals(Reference.class.getName());
    }

    private static @Nullable Object read(Object holder, DeclaredField field) {
        if (isOfReference(field, JdkField.REFERENT)) {
            return ReferenceFields.referent((Reference<?>) holder);
        }
        long offset = field.offset();
        return switch (field.descriptor()) {
            case "Z" -> UNSAFE.getBoolean(holder, offset);
            case "B" -> UNSAFE.getByte(holder, offset);
            case "C" -> UNSAFE.getChar(holder, offset);
            case "S" -> UNSAFE.getShort(holder, offset);
            case "I" -> UNSAFE.getInt(holder, offset);
            case "J" -> UNSAFE.getLong(holder, offset);
            case "F" -> UNSAFE.getFloat(holder, offset);
            case "D" -> UNSAFE.getDouble(holder, offset);
            default -> UNSAFE.getReference(holder, offset);
        };
    }
}
