package dev.heapglass.layout;

import org.jspecify.annotations.Nullable;

/**
 * A stretch of an object.
 *
 * @param declaringClass null unless it is a field, as is {@code name}
 * @param type of a field or an element, otherwise null
 */
public record Slot(
        int offset,
        int bytes,
        Kind kind,
        @Nullable String declaringClass,
        @Nullable String name,
        @Nullable String type) {
    /** What the bytes are for. */
    public enum Kind {
        HEADER,
        LENGTH,
        FIELD,
        /** A field that the VM adds for its own use. */
        INJECTED,
        PADDING,
        /** An array's first element. */
        ELEMENTS
    }

    static Slot of(int offset, int bytes, Kind kind) {
        return new Slot(offset, bytes, kind, null, null, null);
    }
}
