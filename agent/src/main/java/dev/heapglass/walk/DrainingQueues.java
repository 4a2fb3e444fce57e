package dev.heapglass.walk;

import dev.heapglass.vm.Raw;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's singly linked queues point a node at itself when they dequeue it. If a consumer overtakes the walk, the walk
 * comes to such a node and loses the backlog behind it; so it then goes back to the heads of the queues that held any.
 */
final class DrainingQueues implements AutoCloseable {
    /** How often one drain goes back. A queue that outruns the walk each time has turned over, and is counted enough. */
    static final int RETURNS = 2;

    private static final List<Fields> ALL = List.of(
            Fields.of(LinkedBlockingQueue.class, "last"),
            Fields.of(ConcurrentLinkedQueue.class, "tail"),
            Fields.of(LinkedTransferQueue.class, "tail"));

    private final RecordedObjects queues;
    private volatile boolean overtaken;

    private record Fields(Class<?> queue, long head, long tail, Class<?> node, long next) {
        static Fields of(Class<?> queue, String tail) {
            // LinkedTransferQueue renamed its nodes in JDK 22 and 21.0.2.
            Class<?> node = Class.forName(queue.getModule(), queue.getName() + "$Node");
            node = node != null ? node : Class.forName(queue.getModule(), queue.getName() + "$DualNode");
            return new Fields(
                    queue,
                    Raw.fieldOffset(queue, "head"),
                    Raw.fieldOffset(queue, tail),
                    node,
                    Raw.fieldOffset(node, "next"));
        }
    }

    /** Takes an edge. */
    interface Follower {
        void follow(int from, int label, @Nullable Object target);
    }

    DrainingQueues(HeapRoom room, boolean numbered) {
        queues = new RecordedObjects(room, numbered);
    }

    static boolean isQueue(Class<?> type) {
        return ALL.stream().anyMatch(fields -> fields.queue.isAssignableFrom(type));
    }

    static boolean isNode(Class<?> type) {
        return ALL.stream().anyMatch(fields -> fields.node == type);
    }

    @SuppressWarnings("ReferenceEquality") // Nodes.
    void reachedQueue(Object queue, int id) {
        Fields fields = fieldsOf(queue);
        if (Raw.reference(queue, fields.head) != Raw.reference(queue, fields.tail)) {
            synchronized (this) {
                queues.add(queue, id);
            }
        }
    }

    /** After the node's fields are read. */
    @SuppressWarnings("ReferenceEquality") // Nodes.
    void reachedNode(Object node) {
        if (Raw.reference(node, fieldsOf(node).next) == node) {
            overtaken = true;
        }
    }

    /** Follows the present head of each queue if the walk has been overtaken, and says whether it has. */
    boolean returnToHeads(Follower follower) {
        if (!overtaken) {
            return false;
        }
        overtaken = false;
        for (int i = 0; ; i++) {
            Object queue;
            int id;
            synchronized (this) {
                if (i == queues.size()) {
                    return true;
                }
                queue = queues.object(i);
                id = queues.id(i);
            }
            long head = fieldsOf(queue).head;
            follower.follow(id, (int) head, Raw.reference(queue, head));
        }
    }

    @Override
    public void close() {
        queues.close();
    }

    private static Fields fieldsOf(Object queueOrNode) {
        for (int i = 0; ; i++) {
            Fields fields = ALL.get(i);
            if (fields.node == queueOrNode.getClass() || fields.queue.isInstance(queueOrNode)) {
                return fields;
            }
        }
    }
}
