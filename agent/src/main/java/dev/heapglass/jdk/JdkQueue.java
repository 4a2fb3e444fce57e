package dev.heapglass.jdk;

import java.util.List;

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

    /** For an object whose class passes {@link #isQueue} or {@link #isNode}. */
    public static JdkQueue of(Object queueOrNode) {
        for (int i = 0; ; i++) {
            JdkQueue fields = ALL.get(i);
            if (fields.node == queueOrNode.getClass() || fields.type.isInstance(queueOrNode)) {
                return fields;
            }
        }
    }

    public static boolean isQueue(Class<?> candidate) {
        for (JdkQueue fields : ALL) {
            if (fields.type.isAssignableFrom(candidate)) {
                return true;
            }
        }
        return false;
    }

    public static boolean isNode(Class<?> candidate) {
        for (JdkQueue fields : ALL) {
            if (fields.node == candidate) {
                return true;
            }
        }
        return false;
    }
}
