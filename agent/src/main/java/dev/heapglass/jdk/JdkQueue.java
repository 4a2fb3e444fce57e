package dev.heapglass.jdk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of one of the JDK's singly linked queues, which point a node at itself when they dequeue it. */
public record JdkQueue(Class<?> type, long head, long tail, Class<?> node, long next) {
    private static final List<JdkQueue> ALL = !Feature.CHANGING_COLLECTIONS.isOn()
            ? List.of()
            : List.of(
                    of(JdkField.BLOCKING_QUEUE_HEAD, JdkField.BLOCKING_QUEUE_TAIL, JdkField.BLOCKING_QUEUE_NEXT),
                    of(JdkField.CONCURRENT_QUEUE_HEAD, JdkField.CONCURRENT_QUEUE_TAIL, JdkField.CONCURRENT_QUEUE_NEXT),
                    of(JdkField.TRANSFER_QUEUE_HEAD, JdkField.TRANSFER_QUEUE_TAIL, JdkField.TRANSFER_QUEUE_NEXT));

    private static JdkQueue of(JdkField head, JdkField tail, JdkField next) {
        return new JdkQueue(head.declarer(), head.offset(), tail.offset(), next.declarer(), next.offset());
    }

    /** The queue that the instances of {@code type} are, or are nodes of; or null. */
    public static @Nullable JdkQueue of(Class<?> type) {
        for (JdkQueue fields : ALL) {
            if (fields.node == type || fields.type.isAssignableFrom(type)) {
                return fields;
            }
        }
        return null;
    }

    @SuppressWarnings("ReferenceEquality") // Nodes.
    public boolean isEmpty(Object queue) {
        return Raw.reference(queue, head) == Raw.reference(queue, tail);
    }

    @SuppressWarnings("ReferenceEquality") // Nodes.
    public boolean isDequeued(Object oneNode) {
        return Raw.reference(oneNode, next) == oneNode;
    }
}
