package dev.heapglass.retention;

import dev.heapglass.graph.Classes;
import dev.heapglass.graph.Graph;
import dev.heapglass.graph.Notes;
import dev.heapglass.jdk.DeclaredField;
import dev.heapglass.jdk.DeclaredFields;
import dev.heapglass.jdk.Feature;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.HashIndex;
import dev.heapglass.walk.Link;
import dev.heapglass.walk.RootKind;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names for a graph's objects and edges. Fields are looked up only when they are asked for. Thread-safe. */
public final class Names {
    /** What a thread-local is called once its key has been collected. */
    public static final String STALE = "stale entry";

    /** Each row of a reply, and each step of its paths, describes one object. So that is where their heap is charged. */
    private static final int BYTES_PER_ROW = 320;

    private static final int CACHED_FIELDS = 2048;
    private static final Pattern LAST_NUMBER = Pattern.compile("\\d+(?=\\D*$)");

    private final Graph graph;
    private final Classes classes;
    private final Role[] roles;
    private final ShortestPaths paths;
    private final HashIndex keyByEntry;
    private final Map<Long, Optional<DeclaredField>> fields = new HashMap<>();

    Names(Graph graph, Role[] roles, ShortestPaths paths, Columns lasting) {
        this.graph = graph;
        this.classes = graph.classes();
        this.roles = roles;
        this.paths = paths;
        keyByEntry = new HashIndex(lasting);
        try (Columns scratch = graph.newColumns()) {
            HashIndex keyByHash = new HashIndex(scratch);
            Notes keys = graph.notes(JdkProbe.THREAD_LOCAL);
            for (int i = 0; i < keys.size(); i++) {
                keyByHash.add((int) keys.value(i), keys.object(i));
            }
            Notes entries = graph.notes(JdkProbe.THREAD_LOCAL_ENTRY);
            for (int i = 0; i < entries.size(); i++) {
                int key = keyByHash.find((int) entries.value(i));
                if (key != 0) {
                    keyByEntry.add(entries.object(i), key);
                }
            }
        }
    }

    /** {@code byte[]} for {@code [B}: a class as source code names it. */
    public static String typeName(String className) {
        return className.startsWith("[") ? DeclaredField.typeName(className) : className;
    }

    /** Such as {@code byte[]}, {@code class com.acme.Shop} or {@code thread "main"}. */
    public String describe(int object) {
        graph.reserveHeap(BYTES_PER_ROW);
        String thread = graph.threadName(object);
        if (thread != null) {
            return "thread \"" + thread + "\"";
        }
        return classes.isMirror(object)
                ? "class " + typeName(mirrorName(object))
                : typeName(graph.classOf(object).name());
    }

    /** The name of the class that {@code mirror} stands for. */
    public String mirrorName(int mirror) {
        Class<?> type = classes.mirroredBy(mirror);
        return type == null ? "(unloaded)" : type.getName();
    }

    /** A thread's name with its last number replaced by {@code #}, which makes the threads of a pool alike. */
    public static String threadPattern(String name) {
        return LAST_NUMBER.matcher(name).replaceFirst("#");
    }

    /** One edge, not folded: {@code .lines}, {@code [7]}, {@code <local variable>}. */
    public String edge(int from, int label) {
        if (label >= 0 && roles[graph.type(from)].isArray()) {
            return "[" + label + "]";
        }
        RootKind root = RootKind.of(label);
        return root != null
                ? root.edge()
                : new Step(via(from, label), null, label < 0 ? "" : fieldName(from, label), from, "", "", 1, false)
                        .edge();
    }

    /** The kind of one edge, not folded. */
    Via via(int from, int label) {
        if (RootKind.of(label) != null) {
            return Via.ROOT;
        } else if (label < 0) {
            return switch (Link.of(label)) {
                case CLASS -> Via.CLASS;
                case DEFINED_CLASS -> Via.DEFINED_CLASS;
                case CONSTANTS -> Via.CONSTANTS;
                case LOCAL -> Via.LOCAL;
                case REFERENT -> Via.REFERENT;
            };
        }
        if (roles[graph.type(from)].isArray()) {
            return Via.ELEMENT;
        }
        return isStatic(from, label) ? Via.STATIC_FIELD : Via.FIELD;
    }

    private boolean isStatic(int from, int offset) {
        return roles[graph.type(from)] == Role.MIRROR && offset >= DeclaredFields.mirrorBaseBytes();
    }

    /** The field behind an edge. Null for an element, a link, a field that the VM injects, or an unloaded class. */
    public synchronized @Nullable DeclaredField field(int from, int label) {
        if (label < 0 || roles[graph.type(from)].isArray()) {
            return null;
        }
        if (fields.size() == CACHED_FIELDS) {
            fields.clear();
        }
        boolean isStatic = isStatic(from, label);
        long key = (long) (isStatic ? ~from : graph.type(from)) << 32 | label;
        return fields.computeIfAbsent(key, unused -> Optional.ofNullable(lookUp(from, label, isStatic)))
                .orElse(null);
    }

    private @Nullable DeclaredField lookUp(int from, int offset, boolean isStatic) {
        Class<?> type = isStatic ? classes.mirroredBy(from) : classes.classOf(graph.type(from));
        if (type == null) {
            return null;
        }
        return isStatic ? DeclaredFields.staticFieldAt(type, offset) : DeclaredFields.instanceFieldAt(type, offset);
    }

    /** Such as {@code com.acme.Order.lines}. A field without a name is known by its offset: {@code java.lang.Class.@48}. */
    public String fieldName(int from, int offset) {
        DeclaredField field = field(from, offset);
        if (field != null) {
            return field.declaringClass() + "." + field.name();
        }
        return (isStatic(from, offset) ? mirrorName(from) : graph.classOf(from).name()) + ".@" + offset;
    }

    /** The {@code ThreadLocal} that is the key of an entry in a thread's map, or 0 if nothing but the entry holds it. */
    public int threadLocalKey(int entry) {
        return keyByEntry.find(entry);
    }

    /** Names the key of an entry by the field that holds it, or else by its class, or else as {@link #STALE}. */
    public String threadLocalName(int entry) {
        int key = threadLocalKey(entry);
        if (key == 0) {
            return Feature.THREAD_LOCALS.isOn() ? STALE : "a ThreadLocal";
        }
        int holder = paths.holder(key);
        Via via = via(holder, paths.label(key));
        return via == Via.FIELD || via == Via.STATIC_FIELD ? fieldName(holder, paths.label(key)) : "a " + describe(key);
    }
}
