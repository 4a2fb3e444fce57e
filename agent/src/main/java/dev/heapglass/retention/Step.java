package dev.heapglass.retention;

import dev.heapglass.walk.RootKind;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One hop of a path, for one object or for all that are held alike.
 *
 * @param root null unless the step is a root
 * @param name a field as {@code com.acme.Order.lines}, or for a thread-local the field that holds its key; else empty
 * @param object the id of the object reached, or of the one among them that retains most
 * @param className as jmap prints it
 * @param description such as {@code byte[]}, {@code class com.acme.Shop} or {@code thread "main"}
 * @param count how many objects are reached
 * @param repeats whether the path comes back here again and again, as in a linked list or a tree
 */
public record Step(
        Via via,
        @Nullable RootKind root,
        String name,
        int object,
        String className,
        String description,
        long count,
        boolean repeats) {

    /** Such as {@code static-field} or {@code root-thread}. */
    public String kind() {
        return (root == null ? via.name() : "root-" + root.name())
                .toLowerCase(Locale.ROOT)
                .replace('_', '-');
    }

    /** The hop as it follows the one before: {@code .lines}, {@code [element]}, {@code <local variable>}. */
    public String edge() {
        String edge = switch (via) {
            case ROOT -> root == null || root.owner().isEmpty() ? "" : root.edge();
            case STATIC_FIELD, FIELD -> name.substring(Math.max(0, name.lastIndexOf('.')));
            case ELEMENT -> "[element]";
            case KEY -> "[key]";
            case VALUE -> "[value]";
            case THREAD_LOCAL -> "[" + name + "]";
            case INTERNAL -> "<internals>";
            case LOCAL -> "<local variable>";
            case REFERENT -> "<referent>";
            case CLASS -> "<class>";
            case DEFINED_CLASS -> "<defines>";
            case CONSTANTS -> "<constants>";
            case DEEPER -> "<further steps>";
        };
        return repeats ? edge + "*" : edge;
    }
}
