package dev.heapglass.walk;

import dev.heapglass.jdk.JdkQueue;
import dev.heapglass.jdk.Raw;
import java.util.Objects;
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

    /** For a queue that is not empty. */
    synchronized void reached(ObjectBatch batch, int index) {
        queues.add(batch.objects, index, batch.ids[index]);
    }

    void reachedDequeuedNode() {
        overtaken = true;
    }

    /** Follows the present head of each queue if the walk has been overtaken, and says whether it has. */
    boolean returnToHeads(Follower follower) {
        if (!overtaken) {
            return false;
        }
        overtaken = false;
        for (int i = 0; ; i++) {
            Object first;
            int id;
            long head;
            synchronized (this) {
                if (i == queues.size()) {
                    return true;
                }
                head = Objects.requireNonNull(JdkQueue.of(queues.object(i).getClass()))
                        .head();
                id = queues.id(i);
                first = Raw.reference(queues.object(i), head);
            }
            follower.follow(id, (int) head, first);
        }
    }

    @Override
    public void close() {
        queues.close();
    }
}
