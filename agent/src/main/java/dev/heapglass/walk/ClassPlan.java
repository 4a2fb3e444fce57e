package dev.heapglass.walk;

import dev.heapglass.handles.Handle;
import dev.heapglass.jdk.JdkMap;
import dev.heapglass.jdk.JdkQueue;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt scans the instances of a class. It does not keep the class alive.
 *
 * @param bytes an instance's size; for an array, the offset of its first element
 * @param elementBytes 0 unless it is an array class
 * @param table where an instance keeps its hash table, if it is one of the JDK's maps
 * @param queue the fields of the JDK's queue that it is, or is a node of
 */
@SuppressWarnings("ArrayRecordComponent") // Shared with the Shape that it came from; never changed.
record ClassPlan(
        Handle<Class<?>> type,
        WalkedClass walked,
        Kind kind,
        int bytes,
        int elementBytes,
        int[] referenceOffsets,
        @Nullable JdkMap table,
        @Nullable JdkQueue queue) {

    /** What an instance needs besides having its fields followed. */
    enum Kind {
        /** Nothing. Primitive arrays are plain too. */
        PLAIN,
        OBJECT_ARRAY,
        /** Has static fields, a constant pool and a size of its own. */
        MIRROR,
        /** Holds the classes that it defined. */
        LOADER,
        REFERENCE,
        /** Holds its frames' locals. */
        THREAD,
        STACK_CHUNK,
        /** May resize under the walk. */
        MAP,
        /** May drain under the walk. */
        QUEUE,
        QUEUE_NODE,
        /** Neither counted nor followed. */
        LEFT_OUT
    }
}
