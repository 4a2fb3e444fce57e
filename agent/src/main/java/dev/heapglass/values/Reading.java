package dev.heapglass.values;

import dev.heapglass.jdk.CheckedFields;
import dev.heapglass.jdk.Contents;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is at the end of an object's path now.
 *
 * @param reason why there is no value; null if there is one
 * @param fields the fields of an instance, the static ones of a class, or the first elements of an array of references
 */
public record Reading(
        State state, @Nullable String reason, @Nullable Value object, List<Value> fields) {
    private static final int OBJECT_CHARS = 4096;
    private static final int FIELD_CHARS = 200;
    private static final int MAX_FIELDS = 1000;

    /** Whether the path could be followed. */
    public enum State {
        READ,
        /** The host has changed the path since the graph was built. */
        CHANGED,
        /** A step of the path cannot be taken outside a walk. */
        UNREADABLE
    }

    /** The object with its fields, or with its first {@code elements}. */
    public static Reading of(LivePath path, int object, int elements) {
        try {
            Object live = path.find(object);
            return new Reading(State.READ, null, Value.of(null, live, OBJECT_CHARS), fields(live, elements));
        } catch (LivePath.Lost lost) {
            return of(lost);
        }
    }

    /** The start of a string or primitive array, provided that it still has this {@link Contents#hash}. */
    public static Reading ofContent(LivePath path, int object, long hash) {
        try {
            Object live = path.find(object);
            return Contents.hash(live) == hash
                    ? new Reading(State.READ, null, Value.of(null, live, FIELD_CHARS), List.of())
                    : new Reading(State.CHANGED, "its content is no longer the same", null, List.of());
        } catch (LivePath.Lost lost) {
            return of(lost);
        }
    }

    private static Reading of(LivePath.Lost lost) {
        return new Reading(lost.state, lost.getMessage(), null, List.of());
    }

    private static List<Value> fields(Object live, int elements) {
        List<Value> values = new ArrayList<>();
        if (live instanceof Object[] array) {
            for (int i = 0; i < Math.min(array.length, Math.min(elements, MAX_FIELDS)); i++) {
                values.add(Value.of("[" + i + "]", array[i], FIELD_CHARS));
            }
        } else if (!(live instanceof String)) {
            CheckedFields.readAll(live).entrySet().stream().limit(MAX_FIELDS).forEach(field -> {
                String name = field.getKey().name();
                values.add(
                        field.getKey().isReference()
                                ? Value.of(name, field.getValue(), FIELD_CHARS)
                                : Value.primitive(name, field.getKey().typeName(), field.getValue()));
            });
        }
        return List.copyOf(values);
    }
}
