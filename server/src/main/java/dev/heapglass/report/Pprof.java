package dev.heapglass.report;

import com.google.protobuf.CodedOutputStream;
import dev.heapglass.retention.Flame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** A flame graph as a gzipped {@code Profile} of pprof's profile.proto. Each field's name stands beside its number. */
public final class Pprof {
    private static final int MAPPING_ID = 1;
    private static final int MESSAGE_BUFFER_BYTES = 128;

    private final CodedOutputStream profile;
    private final Map<String, Integer> indexByString = new LinkedHashMap<>(Map.of("", 0));

    /** A name has one function and one location, with the same id. */
    private final Map<String, Integer> idByName = new HashMap<>();

    private interface Fields {
        void writeTo(CodedOutputStream message) throws IOException;
    }

    private Pprof(CodedOutputStream profile) {
        this.profile = profile;
    }

    /** {@code warnings} become comments, which pprof prints above its reports. */
    public static void write(Flame flame, Instant taken, List<String> warnings, OutputStream out) throws IOException {
        try (GZIPOutputStream gzip = new GZIPOutputStream(out)) {
            new Pprof(CodedOutputStream.newInstance(gzip)).write(flame, taken, warnings);
        }
    }

    private void write(Flame flame, Instant taken, List<String> warnings) throws IOException {
        sampleType("objects", "count");
        sampleType("space", "bytes"); // The last one is the default.
        // A mapping that has functions keeps pprof from looking for a binary to take them from.
        add(
                profile,
                3,
                mapping -> { // mapping
                    mapping.writeUInt64(1, MAPPING_ID); // id
                    mapping.writeInt64(5, string("heapglass")); // filename
                    mapping.writeBool(7, true); // has_functions
                });
        Stacks.forEach(flame, this::sample);
        profile.writeInt64(9, ChronoUnit.NANOS.between(Instant.EPOCH, taken)); // time_nanos
        for (String warning : warnings) {
            profile.writeInt64(13, string("WARNING: " + Text.safe(warning))); // comment
        }
        for (String string : indexByString.keySet()) {
            profile.writeString(6, string); // string_table
        }
        profile.flush();
    }

    private void sampleType(String type, String unit) throws IOException {
        add(
                profile,
                1,
                valueType -> { // sample_type
                    valueType.writeInt64(1, string(type)); // type
                    valueType.writeInt64(2, string(unit)); // unit
                });
    }

    private void sample(List<String> names, long objects, long bytes) throws IOException {
        add(
                profile,
                2,
                sample -> { // sample
                    for (int i = names.size() - 1; i >= 0; i--) {
                        sample.writeUInt64(1, location(names.get(i))); // location_id, leaf first
                    }
                    sample.writeInt64(2, objects); // value
                    sample.writeInt64(2, bytes);
                });
    }

    private int location(String name) throws IOException {
        Integer known = idByName.get(name);
        if (known != null) {
            return known;
        }
        int id = idByName.size() + 1;
        idByName.put(name, id);
        // No system_name: with one, pprof takes the name for C++ and strips what is in brackets.
        add(
                profile,
                5,
                function -> { // function
                    function.writeUInt64(1, id); // id
                    function.writeInt64(2, string(name)); // name
                });
        add(
                profile,
                4,
                location -> { // location
                    location.writeUInt64(1, id); // id
                    location.writeUInt64(2, MAPPING_ID); // mapping_id
                    add(location, 4, line -> line.writeUInt64(1, id)); // line, function_id
                });
        return id;
    }

    private int string(String text) {
        return indexByString.computeIfAbsent(text, unused -> indexByString.size());
    }

    /** Nothing reaches {@code parent} until {@code fields} has returned, so it may add messages of its own there. */
    private static void add(CodedOutputStream parent, int field, Fields fields) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream message = CodedOutputStream.newInstance(bytes, MESSAGE_BUFFER_BYTES);
        fields.writeTo(message);
        message.flush();
        parent.writeByteArray(field, bytes.toByteArray());
    }
}
