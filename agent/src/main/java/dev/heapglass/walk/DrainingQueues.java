package dev.heapglass.walk;

import dev.heapglass.jdk.JdkQueue;
import dev.heapglass.jdk.Raw;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's singly linked queues point a node at itself when they dequeue it. If a consumer overtakes the walk, the walk
 * comes to such a node and loses the backlog behind it; so it then goes back to the heads of the queues that held any.
 */
final class DrainingQueues implements AutoCloseable {
    /** How often one drain goes back. A queue that outruns the walk each time has turned over, and is counted enough. */
    static final int RETURNS = 2;

    private final RecordedObjects queues;
    private volatile boolean overtaken;

    /** Takes an edge. */
    interface Follower {
        void follow(int from, int label, @Nullable Object target);
    }

    DrainingQueues(HeapRoom room, boolean numbered) {
        queues = new RecordedObjects(room, numbered);
    }

    @SuppressWarnings("ReferenceEquality") // Nodes.
    void reachedQueue(Object queue, int id) {
        JdkQueue fields = JdkQueue.of(queue);
        if (Raw.reference(queue, fields.head()) != Raw.reference(queue, fields.tail())) {
            synchronized (this) {
                queues.add(queue, id);
            }
        }
    }

    /** After the node's fields are read. */
    @SuppressWarnings("ReferenceEquality") // Nodes.
    void reachedNode(Object node) {
        if (Raw.reference(node, JdkQueue.of(node).next()) == node) {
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
            long head = JdkQueue.of(queue).head();
            follower.follow(id, (int) head, Raw.reference(queue, head));
        }
    }

    @Override
    public void close() {
        queues.close();
    }
}
