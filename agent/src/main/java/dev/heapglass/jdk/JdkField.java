package dev.heapglass.jdk;

import static dev.heapglass.jdk.Feature.CHANGING_COLLECTIONS;
import static dev.heapglass.jdk.Feature.CONSTANT_POOLS;
import static dev.heapglass.jdk.Feature.DIRECT_BUFFERS;
import static dev.heapglass.jdk.Feature.FIELD_NAMES;
import static dev.heapglass.jdk.Feature.LOADERS;
import static dev.heapglass.jdk.Feature.LOCALS;
import static dev.heapglass.jdk.Feature.REFERENCE_STATES;
import static dev.heapglass.jdk.Feature.STACK_CHUNKS;
import static dev.heapglass.jdk.Feature.THREAD_LOCALS;
import static dev.heapglass.jdk.Feature.VIRTUAL_LOCALS;
import static dev.heapglass.jdk.Feature.WALKS;
import static dev.heapglass.jdk.Feature.WASTE;
import static dev.heapglass.jdk.Raw.UNSAFE;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Every private field of the JDK that we use: its feature, class, name and type, and the first release that has it. A
 * bar separates what different releases call one thing, and the first that exists is taken.
 *
 * <p>A feature's fields are looked up together, at its first use. While a feature is off, each of its fields refuses to
 * be read. The caller must still pass an instance of the field's class: nothing checks that.
 */
public enum JdkField {
    THREAD_ID(WALKS, "java.lang.Thread", "tid", "long"),

    MEMBER_CLASS(FIELD_NAMES, "java.lang.invoke.MemberName", "clazz", "Class"),
    MEMBER_NAME(FIELD_NAMES, "java.lang.invoke.MemberName", "name", "String"),
    MEMBER_TYPE(FIELD_NAMES, "java.lang.invoke.MemberName", "type", "Object"),
    MEMBER_FLAGS(FIELD_NAMES, "java.lang.invoke.MemberName", "flags", "int"),
    REFERENT(FIELD_NAMES, "java.lang.ref.Reference", "referent", "Object"),
    DISCOVERED(FIELD_NAMES, "java.lang.ref.Reference", "discovered", "Reference"),

    REFERENCE_NEXT(REFERENCE_STATES, "java.lang.ref.Reference", "next", "Reference"),
    REFERENCE_QUEUE(REFERENCE_STATES, "java.lang.ref.Reference", "queue", "ReferenceQueue"),
    REFERENCE_DISCOVERED(REFERENCE_STATES, "java.lang.ref.Reference", "discovered", "Reference"),
    SOFT_TIMESTAMP(REFERENCE_STATES, "java.lang.ref.SoftReference", "timestamp", "long"),
    SOFT_CLOCK(REFERENCE_STATES, "java.lang.ref.SoftReference", "clock", "static long"),
    QUEUE_LENGTH(REFERENCE_STATES, "java.lang.ref.ReferenceQueue", "queueLength", "long"),
    ENQUEUED(REFERENCE_STATES, "java.lang.ref.ReferenceQueue", "ENQUEUED", "static ReferenceQueue"),
    FINALIZER_QUEUE(REFERENCE_STATES, "java.lang.ref.Finalizer", "queue", "static ReferenceQueue"),

    CHUNK_WORDS(STACK_CHUNKS, "jdk.internal.vm.StackChunk", "size", "int", 19),
    CHUNK_PARENT(STACK_CHUNKS, "jdk.internal.vm.StackChunk", "parent", "StackChunk", 19),
    CHUNK_SP(STACK_CHUNKS, "jdk.internal.vm.StackChunk", "sp", "int", 19),
    CHUNK_BOTTOM(STACK_CHUNKS, "jdk.internal.vm.StackChunk", "bottom|size", "int", 19),
    CHUNK_LAST_INT(STACK_CHUNKS, "jdk.internal.vm.StackChunk", "bottom|argsize", "int", 19),

    THREAD_HOLDER(LOCALS, "java.lang.Thread", "holder", "FieldHolder", 19),
    THREAD_STATUS(LOCALS, "java.lang.Thread$FieldHolder|java.lang.Thread", "threadStatus", "int"),
    CARRIER(LOCALS, "java.lang.VirtualThread", "carrierThread", "Thread", 19),
    FILE_OF_STREAM(LOCALS, "java.io.FileInputStream", "fd", "FileDescriptor"),
    FRAME_LOCALS(LOCALS, "java.lang.LiveStackFrameInfo", "locals", "Object[]"),
    FRAME_OPERANDS(LOCALS, "java.lang.LiveStackFrameInfo", "operands", "Object[]"),
    FRAME_MONITORS(LOCALS, "java.lang.LiveStackFrameInfo", "monitors", "Object[]"),
    LOCALS_AND_OPERANDS(LOCALS, "java.lang.StackWalker$ExtendedOption", "LOCALS_AND_OPERANDS", "static ExtendedOption"),
    WALKER_OPTION(LOCALS, "java.lang.StackWalker", "extendedOption", "ExtendedOption"),

    WALKER_CONTINUATION(VIRTUAL_LOCALS, "java.lang.StackWalker", "continuation", "Continuation", 19),
    WALKER_SCOPE(VIRTUAL_LOCALS, "java.lang.StackWalker", "contScope", "ContinuationScope", 19),
    VIRTUAL_SCOPE(VIRTUAL_LOCALS, "java.lang.VirtualThread", "VTHREAD_SCOPE", "static ContinuationScope", 19),
    CONTINUATION(VIRTUAL_LOCALS, "java.lang.VirtualThread", "cont", "Continuation", 19),
    MOUNTED_CONTINUATION(VIRTUAL_LOCALS, "java.lang.Thread", "cont", "Continuation", 19),
    CONTINUATION_TASK(VIRTUAL_LOCALS, "jdk.internal.vm.Continuation", "target", "Runnable", 19),
    THREAD_OF_TASK(VIRTUAL_LOCALS, "java.lang.VirtualThread$VThreadContinuation$1", "val$vthread", "VirtualThread", 21),
    CONTINUATION_CHILD(VIRTUAL_LOCALS, "jdk.internal.vm.Continuation", "child", "Continuation", 19),
    CONTINUATION_TAIL(VIRTUAL_LOCALS, "jdk.internal.vm.Continuation", "tail", "StackChunk", 19),
    VIRTUAL_STATE(VIRTUAL_LOCALS, "java.lang.VirtualThread", "state", "int", 19),
    PARK_PERMIT(VIRTUAL_LOCALS, "java.lang.VirtualThread", "parkPermit", "boolean", 19),
    BLOCK_PERMIT(VIRTUAL_LOCALS, "java.lang.VirtualThread", "blockPermit", "boolean", 24),
    NOTIFIED(VIRTUAL_LOCALS, "java.lang.VirtualThread", "notified", "boolean", 24),
    INTERRUPTED(VIRTUAL_LOCALS, "java.lang.Thread", "interrupted", "boolean", 24),
    INTERRUPTIBLE_WAIT(VIRTUAL_LOCALS, "java.lang.VirtualThread", "interruptibleWait", "boolean", 26),
    STATE_NEW(VIRTUAL_LOCALS, "java.lang.VirtualThread", "NEW", "static int", 19),
    STATE_STARTED(VIRTUAL_LOCALS, "java.lang.VirtualThread", "STARTED", "static int", 19),
    STATE_TERMINATED(VIRTUAL_LOCALS, "java.lang.VirtualThread", "TERMINATED", "static int", 19),
    STATE_PARKING(VIRTUAL_LOCALS, "java.lang.VirtualThread", "PARKING", "static int", 19),
    STATE_PARKED(VIRTUAL_LOCALS, "java.lang.VirtualThread", "PARKED", "static int", 19),
    STATE_TIMED_PARKING(VIRTUAL_LOCALS, "java.lang.VirtualThread", "TIMED_PARKING|PARKING", "static int", 19),
    STATE_TIMED_PARKED(VIRTUAL_LOCALS, "java.lang.VirtualThread", "TIMED_PARKED|PARKED", "static int", 19),
    STATE_UNPARKED(VIRTUAL_LOCALS, "java.lang.VirtualThread", "UNPARKED|RUNNABLE", "static int", 19),
    STATE_YIELDING(VIRTUAL_LOCALS, "java.lang.VirtualThread", "YIELDING", "static int", 19),
    STATE_YIELDED(VIRTUAL_LOCALS, "java.lang.VirtualThread", "YIELDED|RUNNABLE", "static int", 19),
    STATE_BLOCKING(VIRTUAL_LOCALS, "java.lang.VirtualThread", "BLOCKING", "static int", 24),
    STATE_BLOCKED(VIRTUAL_LOCALS, "java.lang.VirtualThread", "BLOCKED", "static int", 24),
    STATE_UNBLOCKED(VIRTUAL_LOCALS, "java.lang.VirtualThread", "UNBLOCKED", "static int", 24),
    STATE_WAITING(VIRTUAL_LOCALS, "java.lang.VirtualThread", "WAITING", "static int", 24),
    STATE_WAIT(VIRTUAL_LOCALS, "java.lang.VirtualThread", "WAIT", "static int", 24),
    STATE_TIMED_WAITING(VIRTUAL_LOCALS, "java.lang.VirtualThread", "TIMED_WAITING", "static int", 24),
    STATE_TIMED_WAIT(VIRTUAL_LOCALS, "java.lang.VirtualThread", "TIMED_WAIT", "static int", 24),

    REDEFINITIONS(CONSTANT_POOLS, "java.lang.Class", "classRedefinedCount", "int"),

    HASH_MAP_TABLE(CHANGING_COLLECTIONS, "java.util.HashMap", "table", "Node[]"),
    HASH_MAP_SIZE(CHANGING_COLLECTIONS, "java.util.HashMap", "size", "int"),
    HASH_MAP_NEXT(CHANGING_COLLECTIONS, "java.util.HashMap$Node", "next", "Node"),
    HASHTABLE_TABLE(CHANGING_COLLECTIONS, "java.util.Hashtable", "table", "Entry[]"),
    HASHTABLE_SIZE(CHANGING_COLLECTIONS, "java.util.Hashtable", "count", "int"),
    HASHTABLE_NEXT(CHANGING_COLLECTIONS, "java.util.Hashtable$Entry", "next", "Entry"),
    WEAK_MAP_TABLE(CHANGING_COLLECTIONS, "java.util.WeakHashMap", "table", "Entry[]"),
    WEAK_MAP_SIZE(CHANGING_COLLECTIONS, "java.util.WeakHashMap", "size", "int"),
    WEAK_MAP_NEXT(CHANGING_COLLECTIONS, "java.util.WeakHashMap$Entry", "next", "Entry"),
    IDENTITY_MAP_TABLE(CHANGING_COLLECTIONS, "java.util.IdentityHashMap", "table", "Object[]"),
    IDENTITY_MAP_SIZE(CHANGING_COLLECTIONS, "java.util.IdentityHashMap", "size", "int"),
    CONCURRENT_MAP_TABLE(CHANGING_COLLECTIONS, "java.util.concurrent.ConcurrentHashMap", "table", "Node[]"),
    CONCURRENT_MAP_THRESHOLD(CHANGING_COLLECTIONS, "java.util.concurrent.ConcurrentHashMap", "sizeCtl", "int"),
    CONCURRENT_MAP_NEXT_TABLE(CHANGING_COLLECTIONS, "java.util.concurrent.ConcurrentHashMap", "nextTable", "Node[]"),
    BLOCKING_QUEUE_HEAD(CHANGING_COLLECTIONS, "java.util.concurrent.LinkedBlockingQueue", "head", "Node"),
    BLOCKING_QUEUE_TAIL(CHANGING_COLLECTIONS, "java.util.concurrent.LinkedBlockingQueue", "last", "Node"),
    BLOCKING_QUEUE_NEXT(CHANGING_COLLECTIONS, "java.util.concurrent.LinkedBlockingQueue$Node", "next", "Node"),
    CONCURRENT_QUEUE_HEAD(CHANGING_COLLECTIONS, "java.util.concurrent.ConcurrentLinkedQueue", "head", "Node"),
    CONCURRENT_QUEUE_TAIL(CHANGING_COLLECTIONS, "java.util.concurrent.ConcurrentLinkedQueue", "tail", "Node"),
    CONCURRENT_QUEUE_NEXT(CHANGING_COLLECTIONS, "java.util.concurrent.ConcurrentLinkedQueue$Node", "next", "Node"),
    TRANSFER_QUEUE_HEAD(CHANGING_COLLECTIONS, "java.util.concurrent.LinkedTransferQueue", "head", "Node|DualNode"),
    TRANSFER_QUEUE_TAIL(CHANGING_COLLECTIONS, "java.util.concurrent.LinkedTransferQueue", "tail", "Node|DualNode"),
    TRANSFER_QUEUE_NEXT(
            CHANGING_COLLECTIONS,
            "java.util.concurrent.LinkedTransferQueue$Node|java.util.concurrent.LinkedTransferQueue$DualNode",
            "next",
            "Node|DualNode"),

    BUFFER_CLEANER(DIRECT_BUFFERS, "java.nio.DirectByteBuffer", "cleaner", "Cleaner"),
    BUFFER_VIEWED(DIRECT_BUFFERS, "java.nio.DirectByteBuffer", "att", "Object"),
    BUFFER_FILE(DIRECT_BUFFERS, "java.nio.MappedByteBuffer", "fd", "FileDescriptor"),
    BUFFER_SEGMENT(DIRECT_BUFFERS, "java.nio.Buffer", "segment", "MemorySegment|MemorySegmentProxy"),
    BUFFER_CAPACITY(DIRECT_BUFFERS, "java.nio.Buffer", "capacity", "int"),
    CLEANER_LINK(
            DIRECT_BUFFERS,
            "java.nio.BufferCleaner$PhantomCleaner|jdk.internal.ref.Cleaner",
            "node|next",
            "Node|Cleaner"),

    THREAD_LOCAL_HASH(THREAD_LOCALS, "java.lang.ThreadLocal", "threadLocalHashCode", "int"),
    THREAD_LOCAL_VALUE(THREAD_LOCALS, "java.lang.ThreadLocal$ThreadLocalMap$Entry", "value", "Object"),

    LOADER_OF_CLASS(LOADERS, "java.lang.Class", "classLoader", "ClassLoader"),
    LOADER_PARENT(LOADERS, "java.lang.ClassLoader", "parent", "ClassLoader"),

    STRING_VALUE(WASTE, "java.lang.String", "value", "byte[]"),
    STRING_CODER(WASTE, "java.lang.String", "coder", "byte"),
    ARRAY_LIST_ARRAY(WASTE, "java.util.ArrayList", "elementData", "Object[]"),
    ARRAY_LIST_SIZE(WASTE, "java.util.ArrayList", "size", "int"),
    VECTOR_ARRAY(WASTE, "java.util.Vector", "elementData", "Object[]"),
    VECTOR_SIZE(WASTE, "java.util.Vector", "elementCount", "int"),
    PRIORITY_QUEUE_ARRAY(WASTE, "java.util.PriorityQueue", "queue", "Object[]"),
    PRIORITY_QUEUE_SIZE(WASTE, "java.util.PriorityQueue", "size", "int"),
    PRIORITY_BLOCKING_QUEUE_ARRAY(WASTE, "java.util.concurrent.PriorityBlockingQueue", "queue", "Object[]"),
    PRIORITY_BLOCKING_QUEUE_SIZE(WASTE, "java.util.concurrent.PriorityBlockingQueue", "size", "int"),
    BYTE_STREAM_ARRAY(WASTE, "java.io.ByteArrayOutputStream", "buf", "byte[]"),
    BYTE_STREAM_SIZE(WASTE, "java.io.ByteArrayOutputStream", "count", "int"),
    BUILDER_ARRAY(WASTE, "java.lang.AbstractStringBuilder", "value", "byte[]"),
    BUILDER_SIZE(WASTE, "java.lang.AbstractStringBuilder", "count", "int"),
    BUILDER_CODER(WASTE, "java.lang.AbstractStringBuilder", "coder", "byte"),
    DEQUE_ARRAY(WASTE, "java.util.ArrayDeque", "elements", "Object[]"),
    DEQUE_HEAD(WASTE, "java.util.ArrayDeque", "head", "int"),
    DEQUE_TAIL(WASTE, "java.util.ArrayDeque", "tail", "int"),
    HASH_MAP_LOAD(WASTE, "java.util.HashMap", "loadFactor", "float"),
    HASHTABLE_LOAD(WASTE, "java.util.Hashtable", "loadFactor", "float"),
    WEAK_MAP_LOAD(WASTE, "java.util.WeakHashMap", "loadFactor", "float"),
    CONCURRENT_MAP_COUNT(WASTE, "java.util.concurrent.ConcurrentHashMap", "baseCount", "long"),
    CONCURRENT_MAP_CELLS(WASTE, "java.util.concurrent.ConcurrentHashMap", "counterCells", "CounterCell[]"),
    CONCURRENT_MAP_CELL_COUNT(WASTE, "java.util.concurrent.ConcurrentHashMap$CounterCell", "value", "long");

    private final Feature feature;
    private final String classNames;
    private final String names;
    private final String types;
    private final int since;

    @SuppressWarnings("ImmutableEnumChecker") // Set once, before its feature is on.
    private @Nullable Found found;

    private record Found(Class<?> declarer, String name, long offset) {}

    JdkField(Feature feature, String classNames, String names, String types) {
        this(feature, classNames, names, types, Release.OLDEST);
    }

    JdkField(Feature feature, String classNames, String names, String types, int since) {
        this.feature = feature;
        this.classNames = classNames;
        this.names = names;
        this.types = types;
        this.since = since;
    }

    /** Whether this release has the field, and its feature is on. */
    public boolean isUsable() {
        return isInThisRelease() && feature.isOn();
    }

    /** From the start of an instance, or of the class's mirror if the field is static. */
    public long offset() {
        return found().offset;
    }

    public Class<?> declarer() {
        return found().declarer;
    }

    String fieldName() {
        return found().name;
    }

    @Nullable
    Object reference(Object holder) {
        return UNSAFE.getReferenceVolatile(holder, offset());
    }

    int intIn(Object holder) {
        return UNSAFE.getIntVolatile(holder, offset());
    }

    long longIn(Object holder) {
        return UNSAFE.getLongVolatile(holder, offset());
    }

    boolean isSetIn(Object holder) {
        return UNSAFE.getBooleanVolatile(holder, offset());
    }

    /** The holder of a static field. This initialises its class. */
    Object statics() {
        UNSAFE.ensureClassInitialized(declarer());
        return declarer();
    }

    boolean isInThisRelease() {
        return Release.NUMBER >= since;
    }

    private Found found() {
        feature.require();
        return Objects.requireNonNull(found, "this release has no such field");
    }

    /** Returns why {@code feature} cannot work, or null if all its fields are as expected. */
    static @Nullable String lookUpAll(Feature feature) {
        Map<Class<?>, Field[]> fieldsByClass = new HashMap<>();
        for (JdkField field : values()) {
            if (field.feature == feature && field.isInThisRelease()) {
                try {
                    field.found = field.lookUp(fieldsByClass);
                } catch (ReflectiveOperationException | LinkageError e) {
                    return "this JDK has no field " + field.classNames + "." + field.names + " of type " + field.types;
                }
            }
        }
        return null;
    }

    private Found lookUp(Map<Class<?>, Field[]> fieldsByClass) throws ReflectiveOperationException {
        Class<?> declarer = firstClass();
        Field[] fields = fieldsByClass.get(declarer);
        if (fields == null) {
            fields = unfilteredFields(declarer);
            fieldsByClass.put(declarer, fields);
        }
        for (String name : alternatives(names)) {
            for (Field field : fields) {
                if (field.getName().equals(name) && alternatives(types).contains(typeOf(field))) {
                    return new Found(declarer, name, Raw.offsetOf(field));
                }
            }
        }
        throw new NoSuchFieldException(names);
    }

    private Class<?> firstClass() throws ClassNotFoundException {
        for (String name : alternatives(classNames)) {
            Class<?> type = BootLoader.find(name);
            if (type != null) {
                return type;
            }
        }
        throw new ClassNotFoundException(classNames);
    }

    /** With those that reflection hides. It links the class and loads its fields' types, so it is not for the host's. */
    public static Field[] unfilteredFields(Class<?> type) throws ReflectiveOperationException {
        Method unfiltered = Class.class.getDeclaredMethod("getDeclaredFields0", boolean.class);
        unfiltered.setAccessible(true);
        return (Field[]) unfiltered.invoke(type, false);
    }

    /** Such as {@code static long} or {@code Node[]}. */
    private static String typeOf(Field field) {
        String name = field.getType().getTypeName();
        return (Modifier.isStatic(field.getModifiers()) ? "static " : "")
                + name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
    }

    private static List<String> alternatives(String text) {
        return List.of(text.split("\\|", -1));
    }
}
