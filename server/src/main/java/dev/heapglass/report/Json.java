package dev.heapglass.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.jr.ob.JSON;
import com.fasterxml.jackson.jr.ob.JacksonJrExtension;
import com.fasterxml.jackson.jr.ob.api.ExtensionContext;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterProvider;
import com.fasterxml.jackson.jr.ob.api.ValueWriter;
import com.fasterxml.jackson.jr.ob.impl.JSONWriter;
import dev.heapglass.walk.WalkSummary;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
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
        Writers.JR.write(value, out);
        out.write('\n');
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

    private static Function<Object, Map<String, @Nullable Object>> reader(Class<?> record) {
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

    /** Turns the types that Jackson jr does not know into ones that it does. */
    private static final class Writers extends ReaderWriterProvider {
        static final JSON JR = JSON.builder(JsonFactory.builder()
                        .recyclerPool(JsonRecyclerPools.nonRecyclingPool())
                        .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
                        .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
                        .build())
                .enable(JSON.Feature.WRITE_NULL_PROPERTIES)
                .register(new JacksonJrExtension() {
                    @Override
                    protected void register(ExtensionContext context) {
                        context.insertProvider(new Writers());
                    }
                })
                .build();

        @Override
        public @Nullable ValueWriter findValueWriter(JSONWriter context, Class<?> type) {
            if (type.isRecord()) {
                return new Converting(type, reader(type));
            }
            boolean plain = Enum.class.isAssignableFrom(type)
                    || Stream.class.isAssignableFrom(type)
                    || type == Instant.class
                    || type.getName().startsWith(Optional.class.getName());
            return plain ? new Converting(type, Writers::plain) : null;
        }

        private static @Nullable Object plain(Object value) {
            if (value instanceof Enum<?> constant) {
                return word(constant);
            } else if (value instanceof Stream<?> stream) {
                return stream.toList();
            } else if (value instanceof Optional<?> optional) {
                return optional.orElse(null);
            } else if (value instanceof OptionalLong number) {
                return number.isPresent() ? number.getAsLong() : null;
            } else if (value instanceof OptionalInt number) {
                return number.isPresent() ? number.getAsInt() : null;
            } else if (value instanceof OptionalDouble number) {
                return number.isPresent() ? number.getAsDouble() : null;
            }
            return value.toString();
        }
    }

    private record Converting(Class<?> valueType, Function<Object, ? extends @Nullable Object> convert)
            implements ValueWriter {
        @Override
        public void writeValue(JSONWriter context, JsonGenerator generator, Object value) throws IOException {
            context.writeValue(convert.apply(value));
        }
    }
}
