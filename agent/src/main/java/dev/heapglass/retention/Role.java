package dev.heapglass.retention;

import dev.heapglass.graph.Classes;
import dev.heapglass.jdk.CollectionParts;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a class is to a path. */
enum Role {
    /** A map or collection, or a thread's map of thread-locals. */
    COLLECTION,
    /** A node that one of the JDK's collections is built from. */
    NODE,
    /** An array of such nodes. */
    NODE_ARRAY,
    /** Any other array of references. */
    ARRAY,
    MIRROR,
    THREAD,
    OTHER;

    /** The role of each type. */
    static Role[] of(Classes classes) {
        Role[] roles = new Role[classes.typeCount()];
        for (int type = 0; type < roles.length; type++) {
            roles[type] = of(classes.classOf(type), classes.get(type).name());
        }
        return roles;
    }

    private static Role of(@Nullable Class<?> type, String name) {
        if (name.startsWith("[L")) {
            return CollectionParts.isNode(name.substring(2, name.length() - 1)) ? NODE_ARRAY : ARRAY;
        } else if (name.startsWith("[[")) {
            return ARRAY;
        } else if (CollectionParts.isNode(name)) {
            return NODE;
        } else if (type == null) {
            return OTHER;
        } else if (type == Class.class) {
            return MIRROR;
        } else if (Thread.class.isAssignableFrom(type)) {
            return THREAD;
        }
        return Map.class.isAssignableFrom(type)
                        || Collection.class.isAssignableFrom(type)
                        || name.equals(CollectionParts.THREAD_LOCAL_MAP)
                ? COLLECTION
                : OTHER;
    }

    boolean isArray() {
        return this == ARRAY || this == NODE_ARRAY;
    }

    /** Whether collections keep their contents in objects of this role. */
    boolean isStorage() {
        return this == NODE || isArray();
    }
}
