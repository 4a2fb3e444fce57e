package dev.heapglass.report;

import dev.heapglass.walk.WalkSummary;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * JSON from records (in component order), maps, collections, arrays and streams. An enum becomes its {@link #word}, an
 * {@code Instant} ISO 8601 text, and an empty optional null.
 */
public final class Json {
    private Json() {}

    /** The key of a record component whose name Java does not allow, such as {@code class}. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.RECORD_COMPONENT)
    public @interface Name {
        String value();
    }

    /** Writes {@code value} and a line end. Leaves {@code out} open and unflushed. */
    public static void write(Object value, OutputStream out) throws IOException {
        JsonWriter.write(value, out);
    }

    /** An ordered, modifiable object from keys and values in turn. */
    public static Map<String, @Nullable Object> object(@Nullable Object... keysAndValues) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            object.put(String.valueOf(keysAndValues[i]), keysAndValues[i + 1]);
        }
        return object;
    }

    /** The members of a record or map, followed by {@code walk} and {@code coverage}. */
    public static Map<String, @Nullable Object> walked(WalkSummary summary, Object body) {
        Map<String, @Nullable Object> walk = members(summary);
        Map<String, @Nullable Object> all = members(body);
        all.put("walk", walk);
        all.put("coverage", walk.remove("coverage"));
        return all;
    }

    /** The members of a record or map, as an ordered, modifiable object. */
    public static Map<String, @Nullable Object> members(Object recordOrMap) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        if (recordOrMap instanceof Map<?, ?> map) {
            map.forEach((key, value) -> members.put(String.valueOf(key), value));
            return members;
        }
        return reader(recordOrMap.getClass()).apply(recordOrMap);
    }

    /** How the outside spells a constant: {@code LRU_MAX} is {@code lru-max}. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static Function<Object, Map<String, @Nullable Object>> reader(Class<?> record) {
        Map<String, Method> accessors = new LinkedHashMap<>();
        for (RecordComponent component : record.getRecordComponents()) {
            Name name = component.getAnnotation(Name.class);
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            accessors.put(name == null ? component.getName() : name.value(), accessor);
        }
        return value -> {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            accessors.forEach((key, accessor) -> members.put(key, read(accessor, value)));
            return members;
        };
    }

    private static @Nullable Object read(Method accessor, Object record) {
        try {
            return accessor.invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot read " + accessor, e);
        }
    }
}
