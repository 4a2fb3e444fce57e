package dev.heapglass.cards;

import dev.heapglass.jdk.DeclaredFields;
import java.lang.ref.WeakReference;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One instruction that stores a reference. It holds its class's loader weakly, and nothing else of the host's. */
public final class Site {
    /** The kinds of instruction. */
    public enum Kind {
        PUTFIELD,
        PUTSTATIC,
        AASTORE,
        ARRAYCOPY
    }

    /**
     * The method that sites are in.
     *
     * @param loader null for the bootstrap loader
     * @param file null if the class was compiled without the name of its source
     */
    public record Method(
            @Nullable WeakReference<ClassLoader> loader,
            String className,
            @Nullable String file,
            String name) {}

    /** Where a field is: in an instance or, if static, in its declarer's mirror. */
    record Slot(WeakReference<Class<?>> declarer, String declarerName, long offset) {}

    final Kind kind;
    final Method method;

    /** 0 if the class was compiled without line numbers. */
    final int line;

    private final String owner;
    private final String field;

    /** Both are set by whichever thread gets there first. */
    @Nullable
    Slot slot;

    @Nullable
    String arrayType;

    private Site(Kind kind, Method method, int line, String owner, String field) {
        this.kind = kind;
        this.method = method;
        this.line = line;
        this.owner = owner;
        this.field = field;
    }

    /** The {@code owner} is the class that the instruction names, as in {@code java/util/Map}; it may inherit the field. */
    public static Site ofField(Kind kind, Method method, int line, String owner, String field) {
        return new Site(kind, method, line, owner, field);
    }

    public static Site ofArray(Kind kind, Method method, int line) {
        return new Site(kind, method, line, "", "");
    }

    /**
     * Finds the field; null if its class is gone. Only for a site that has run: the JVM then knows the owner already, and
     * does not ask the host's loader.
     */
    @Nullable
    Slot resolve() {
        ClassLoader loader = method.loader() == null ? null : method.loader().get();
        Class<?> type;
        try {
            type = Class.forName(owner.replace('/', '.'), false, loader);
        } catch (ClassNotFoundException | LinkageError | SecurityException gone) {
            return null;
        }
        for (; slot == null && type != null; type = type.getSuperclass()) {
            OptionalLong offset = DeclaredFields.offsetOf(type, field, kind == Kind.PUTSTATIC);
            if (offset.isPresent()) {
                slot = new Slot(new WeakReference<>(type), type.getName(), offset.getAsLong());
            }
        }
        return slot;
    }

    /** What is stored to: a field, or the elements of the arrays of one type that one class writes. */
    String target() {
        if (kind == Kind.AASTORE || kind == Kind.ARRAYCOPY) {
            return (arrayType == null ? "array" : arrayType) + " in " + method.className();
        }
        Slot known = slot == null ? resolve() : slot;
        return (known == null ? owner.replace('/', '.') : known.declarerName()) + "." + field;
    }
}
