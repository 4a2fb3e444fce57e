package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The tables in which libjvm describes its own C++ structures to debuggers ({@code vmStructs.cpp}). They are constant
 * data, so reading them is safe; what is safe to do with an offset is for the caller to show.
 *
 * <p>An instance costs a few milliseconds and 200 KB: read what you need and let it go. Where a method takes several
 * names, they are what JDK releases call one thing, and the first that exists is used.
 */
public final class VmTables {
    private final Map<String, Long> offsets = new HashMap<>();
    private final Map<String, Long> staticAddresses = new HashMap<>();
    private final Map<String, Long> sizes = new HashMap<>();
    private final Map<String, Long> constants = new HashMap<>();
    private final Method findNative;

    /** This JVM's tables are missing, or are not what this code knows. */
    public static final class Mismatch extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Mismatch(String message) {
            super(message, null, false, false);
        }
    }

    /** Throws {@link Mismatch} if the tables cannot be found, or the JDK is newer than those whose structures are known */
    public VmTables() {
        if (Runtime.version().feature() > 25 || UNSAFE.addressSize() != Long.BYTES) {
            throw new Mismatch("the structures of only 64-bit HotSpot 17 to 25 are known");
        }
        // The boot loader looks for symbols in the libraries that it has loaded, and so finds libjvm's through
        // libmanagement.
        if (Collector.running() == Collector.UNKNOWN) {
            throw new Mismatch("the collector is unknown");
        }
        findNative = Arrays.stream(ClassLoader.class.getDeclaredMethods())
                .filter(method -> method.getName().equals("findNative"))
                .findFirst()
                .orElseThrow(() -> new Mismatch("ClassLoader.findNative is missing"));
        readFields();
        readValues("Type", "TypeName", "Size", sizes);
        readValues("IntConstant", "Name", "Value", constants);
    }

    /** The offset of a field such as {@code Klass::_layout_helper}. */
    public long offset(String... names) {
        return find(offsets, names);
    }

    /** The address of a static field such as {@code Universe::_collectedHeap}. */
    public long staticAddress(String... names) {
        return find(staticAddresses, names);
    }

    /** The size of a C++ type. */
    public long size(String... names) {
        return find(sizes, names);
    }

    public int constant(String... names) {
        return (int) find(constants, names);
    }

    /** The value of a static pointer or {@code size_t}. */
    public long staticLong(String... names) {
        return UNSAFE.getLong(staticAddress(names));
    }

    public int staticInt(String... names) {
        return UNSAFE.getInt(staticAddress(names));
    }

    /** The address of the {@code CollectedHeap}, which lives as long as the JVM. */
    public long heap() {
        return staticLong("Universe::_collectedHeap");
    }

    private static long find(Map<String, Long> table, String[] names) {
        for (String name : names) {
            Long value = table.get(name);
            if (value != null) {
                return value;
            }
        }
        throw new Mismatch("libjvm does not describe " + names[0]);
    }

    private void readFields() {
        long type = exported("gHotSpotVMStructEntryTypeNameOffset");
        long field = exported("gHotSpotVMStructEntryFieldNameOffset");
        long isStatic = exported("gHotSpotVMStructEntryIsStaticOffset");
        long offset = exported("gHotSpotVMStructEntryOffsetOffset");
        long address = exported("gHotSpotVMStructEntryAddressOffset");
        long stride = exported("gHotSpotVMStructEntryArrayStride");
        for (long entry = exported("gHotSpotVMStructs"); UNSAFE.getLong(entry + type) != 0; entry += stride) {
            String name = text(entry + type) + "::" + text(entry + field);
            if (UNSAFE.getInt(entry + isStatic) != 0) {
                staticAddresses.put(name, UNSAFE.getLong(entry + address));
            } else {
                offsets.put(name, UNSAFE.getLong(entry + offset));
            }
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

    private long exported(String symbol) {
        long address;
        try {
            findNative.setAccessible(true);
            address = (Long)
                    (findNative.getParameterCount() == 2
                            ? findNative.invoke(null, null, symbol)
                            : findNative.invoke(null, null, VmTables.class, symbol, symbol));
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            throw new Mismatch("cannot look up " + symbol + ": " + e);
        }
        if (address == 0) {
            throw new Mismatch("libjvm does not export " + symbol);
        }
        return UNSAFE.getLong(address);
    }

    /** The ASCII string that the pointer at {@code slot} points to. */
    private static String text(long slot) {
        StringBuilder text = new StringBuilder();
        for (long at = UNSAFE.getLong(slot); UNSAFE.getByte(at) != 0; at++) {
            text.append((char) UNSAFE.getByte(at));
        }
        return text.toString();
    }
}
