package dev.heapglass.hotspot;

import static dev.heapglass.jdk.Raw.UNSAFE;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The tables in which libjvm describes its own C++ structures to debuggers ({@code vmStructs.cpp}). They are constant
 * data, so reading them is safe; what is safe to do with an offset is for the caller to show.
 *
 * <p>A field is asked for with the type that the caller will read it as, and is refused if it has another. A bar separates
 * what different releases call one thing. {@code G1HeapRegion} is spelt {@code HeapRegion}, as it was before JDK 23, and
 * types go without {@code const}, {@code volatile} and {@code Atomic}.
 *
 * <p>An instance costs a few milliseconds and 200 KB, so {@link VmStructures} reads what we need and lets it go.
 */
public final class VmTables {
    private final Map<String, Entry> fields = new HashMap<>();
    private final Map<String, Long> sizes = new HashMap<>();
    private final Map<String, Long> constants = new HashMap<>();

    /** {@code position} is an address if the field is static, and otherwise an offset. */
    record Entry(long typeText, boolean isStatic, long position) {}

    /** This JVM's tables are missing, or are not what this code knows. */
    public static final class Mismatch extends RuntimeException {
        private static final long serialVersionUID = 1;

        /** @param message completes "because" */
        public Mismatch(String message) {
            super(message, null, false, false);
        }
    }

    /** Throws {@link Mismatch} if the tables cannot be found. */
    VmTables() {
        if (UNSAFE.addressSize() != Long.BYTES) {
            throw new Mismatch("the structures of only 64-bit HotSpot are known");
        }
        // This also loads libmanagement, through which the bootstrap loader finds libjvm's symbols.
        if (Collector.running() == Collector.UNKNOWN) {
            throw new Mismatch("the collector is unknown");
        }
        readFields();
        readValues("Type", "TypeName", "Size", sizes);
        readValues("IntConstant", "Name", "Value", constants);
        if (heap() == 0) {
            throw new Mismatch("the libjvm that was found is not the running one");
        }
    }

    /** The offset of a field such as {@code Klass::_layout_helper}. */
    long offset(String names, String types) {
        return field(names, types, false);
    }

    /** The value of a static pointer or {@code size_t}. */
    long staticLong(String names, String types) {
        return UNSAFE.getLong(field(names, types, true));
    }

    int staticInt(String names) {
        return UNSAFE.getInt(field(names, "int", true));
    }

    /** The value of a pointer or {@code size_t} in the structure at {@code owner}. The field may also be static. */
    long longIn(long owner, String names, String types) {
        return find(fields, names).isStatic ? staticLong(names, types) : UNSAFE.getLong(owner + offset(names, types));
    }

    /** The size of a C++ type. */
    long size(String names) {
        return find(sizes, names);
    }

    int constant(String names) {
        return find(constants, names).intValue();
    }

    /** The address of the {@code CollectedHeap}, which lives as long as the JVM. */
    long heap() {
        return staticLong("Universe::_collectedHeap", "CollectedHeap*");
    }

    private long field(String names, String types, boolean isStatic) {
        Entry entry = find(fields, names);
        String type = plainType(text(entry.typeText));
        if (entry.isStatic != isStatic || !List.of(types.split("\\|", -1)).contains(type)) {
            throw new Mismatch("libjvm describes " + names + " as " + (entry.isStatic ? "static " : "") + type);
        }
        return entry.position;
    }

    private static String plainType(String type) {
        String plain = type.replace("const", "").replace("volatile", "").strip();
        return plain.startsWith("Atomic<") ? plain.substring("Atomic<".length(), plain.length() - 1) : plain;
    }

    private static <T> T find(Map<String, T> table, String names) {
        for (String name : names.split("\\|", -1)) {
            T value = table.get(name);
            if (value != null) {
                return value;
            }
        }
        throw new Mismatch("libjvm does not describe " + names);
    }

    private void readFields() {
        long owner = exported("gHotSpotVMStructEntryTypeNameOffset");
        long name = exported("gHotSpotVMStructEntryFieldNameOffset");
        long type = exported("gHotSpotVMStructEntryTypeStringOffset");
        long staticFlag = exported("gHotSpotVMStructEntryIsStaticOffset");
        long offset = exported("gHotSpotVMStructEntryOffsetOffset");
        long address = exported("gHotSpotVMStructEntryAddressOffset");
        long stride = exported("gHotSpotVMStructEntryArrayStride");
        for (long entry = exported("gHotSpotVMStructs"); UNSAFE.getLong(entry + owner) != 0; entry += stride) {
            boolean isStatic = UNSAFE.getInt(entry + staticFlag) != 0;
            fields.put(
                    text(entry + owner) + "::" + text(entry + name),
                    new Entry(entry + type, isStatic, UNSAFE.getLong(entry + (isStatic ? address : offset))));
        }
    }

    @SuppressWarnings("ReferenceEquality") // Which of our two maps this is.
    private void readValues(String table, String nameColumn, String valueColumn, Map<String, Long> into) {
        String prefix = "gHotSpotVM" + table;
        long name = exported(prefix + "Entry" + nameColumn + "Offset");
        long value = exported(prefix + "Entry" + valueColumn + "Offset");
        long stride = exported(prefix + "EntryArrayStride");
        for (long entry = exported(prefix + "s"); UNSAFE.getLong(entry + name) != 0; entry += stride) {
            into.put(text(entry + name), into == sizes ? UNSAFE.getLong(entry + value) : UNSAFE.getInt(entry + value));
        }
    }

    private static long exported(String symbol) {
        return UNSAFE.getLong(Libjvm.address(symbol));
    }

    /** The ASCII string that the pointer at {@code slot} points to; empty for a null pointer. */
    private static String text(long slot) {
        StringBuilder text = new StringBuilder();
        for (long at = UNSAFE.getLong(slot); at != 0 && UNSAFE.getByte(at) != 0; at++) {
            text.append((char) UNSAFE.getByte(at));
        }
        return text.toString().replace("G1HeapRegion", "HeapRegion");
    }
}
