package dev.heapglass.walk;

import dev.heapglass.jdk.VmRoots;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each kind of root: how a walk finds its objects, and what replies call it. */
public enum RootKind {
    /** A class of the boot, platform or application loader. */
    CLASS(
            "classes",
            "never unloaded",
            "a class that is never unloaded",
            "",
            "the static fields or constants of one class") {
        @Override
        public List<?> objects(LoadedClasses classes) {
            return classes.roots();
        }
    },

    /** A live platform thread. */
    THREAD("threads", "live thread", "a live thread", "", "the fields of one thread, such as its thread locals") {
        @Override
        public List<?> objects(LoadedClasses classes) {
            return List.of(VmRoots.threads());
        }
    },

    /** An object that the VM itself holds, such as the system loader or a primitive's mirror. */
    VM(
            "vm",
            "held by the JVM",
            "held by the JVM",
            "the JVM's ",
            "one of the VM's own handles, such as the system class loader") {
        @Override
        public List<?> objects(LoadedClasses classes) {
            return VmRoots.globals();
        }
    };

    private static final RootKind[] ALL = values();
    private static final int FIRST_LABEL = ~Link.values().length;

    private final String group;
    private final String reason;
    private final String edge;
    private final String owner;
    private final String holds;

    RootKind(String group, String reason, String edge, String owner, String holds) {
        this.group = group;
        this.reason = reason;
        this.edge = edge;
        this.owner = owner;
        this.holds = holds;
    }

    /** The roots of this kind, right now. */
    public abstract List<?> objects(LoadedClasses classes);

    /** The label of an edge to such a root. It is below those of {@link Link}. */
    @SuppressWarnings("EnumOrdinal") // Labels never leave the process.
    public int label() {
        return FIRST_LABEL - ordinal();
    }

    /** The kind of root that an edge with this label leads to; null for any other edge. */
    public static @Nullable RootKind of(int label) {
        return label > FIRST_LABEL ? null : ALL[FIRST_LABEL - label];
    }

    /** Its row in {@code /roots}. */
    public String group() {
        return group;
    }

    /** What that row's bytes are held by. */
    public String holds() {
        return holds;
    }

    /** Why such an object is a root, to follow its name. */
    public String reason() {
        return reason;
    }

    /** The edge to such a root, among an object's referrers. */
    public String edge() {
        return "<" + edge + ">";
    }

    /** What precedes the object's description in a holder's name. Empty if the description says enough. */
    public String owner() {
        return owner;
    }
}
