package dev.heapglass.hotspot;

import dev.heapglass.jdk.Raw;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.Map;
import jdk.internal.misc.Unsafe;
import org.openjdk.jol.vm.VM;
import org.openjdk.jol.vm.VirtualMachine;

/**
 * This JVM, for JOL. JOL's own view forks JVMs, stops the host, prints to its stdout and starts its logging; this one only
 * measures.
 */
final class JolMachine implements VirtualMachine {
    private static final Map<String, Class<?>> PRIMITIVES = Map.of(
            "boolean", boolean.class,
            "byte", byte.class,
            "char", char.class,
            "short", short.class,
            "int", int.class,
            "float", float.class,
            "long", long.class,
            "double", double.class);

    private final Instrumentation instrumentation;
    private final int alignment;

    private JolMachine(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
        long empty = instrumentation.getObjectSize(new byte[0]);
        long next = empty;
        for (int length = 1; next == empty; length++) {
            next = instrumentation.getObjectSize(new byte[length]);
        }
        this.alignment = (int) (next - empty);
    }

    /** Makes a machine and has {@link VM#current()} return it. Must precede any other use of JOL. */
    static JolMachine install(Instrumentation instrumentation) {
        JolMachine machine = new JolMachine(instrumentation);
        try {
            Field current = VM.class.getDeclaredField("INSTANCE");
            current.setAccessible(true);
            current.set(null, machine);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("not the JOL that heapglass was built with", e);
        }
        return machine;
    }

    static boolean isPrimitive(String type) {
        return PRIMITIVES.containsKey(type);
    }

    private static Class<?> arrayOf(String elementType) {
        return PRIMITIVES.getOrDefault(elementType, Object.class).arrayType();
    }

    @Override
    public long sizeOf(Object object) {
        return instrumentation.getObjectSize(object);
    }

    @Override
    public long sizeOfField(String type) {
        return arrayIndexScale(type);
    }

    @Override
    public long addressOf(Object object) {
        throw new UnsupportedOperationException("layouts need no address");
    }

    @Override
    public long fieldOffset(Field field) {
        return Raw.offsetOf(field);
    }

    @Override
    public int arrayBaseOffset(String elementType) {
        return Raw.arrayBaseOffset(arrayOf(elementType));
    }

    @Override
    public int arrayIndexScale(String elementType) {
        return Raw.arrayElementBytes(arrayOf(elementType));
    }

    @Override
    public int objectAlignment() {
        return alignment;
    }

    @Override
    public int objectHeaderSize() {
        return Raw.HEADER_BYTES;
    }

    @Override
    public int arrayHeaderSize() {
        return objectHeaderSize() + Integer.BYTES;
    }

    @Override
    public int addressSize() {
        return Unsafe.ADDRESS_SIZE;
    }

    @Override
    public int classPointerSize() {
        return objectHeaderSize() - addressSize();
    }

    @Override
    public boolean getBoolean(Object object, long offset) {
        throw readsNoValues();
    }

    @Override
    public byte getByte(Object object, long offset) {
        throw readsNoValues();
    }

    @Override
    public short getShort(Object object, long offset) {
        throw readsNoValues();
    }

    @Override
    public char getChar(Object object, long offset) {
        throw readsNoValues();
    }

    @Override
    public int getInt(Object object, long offset) {
        throw readsNoValues();
    }

    @Override
    public float getFloat(Object object, long offset) {
        throw readsNoValues();
    }

    @Override
    public long getLong(Object object, long offset) {
        throw readsNoValues();
    }

    @Override
    public double getDouble(Object object, long offset) {
        throw readsNoValues();
    }

    @Override
    public Object getObject(Object object, long offset) {
        throw readsNoValues();
    }

    /** JOL reads a value to print it, which would call the host's code and show its data. */
    private static UnsupportedOperationException readsNoValues() {
        return new UnsupportedOperationException("JOL may not read the host's values");
    }

    @Override
    public String details() {
        return objectHeaderSize() + "-byte headers, " + Raw.REFERENCE_BYTES + "-byte references, " + alignment
                + "-byte alignment";
    }
}
