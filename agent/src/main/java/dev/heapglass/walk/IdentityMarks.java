package dev.heapglass.walk;

import java.util.function.Predicate;

/**
 * Marks that no collection can disturb: every object is in a recorder, and its index there is its id. That costs a
 * reference on the host's heap for each, and makes the JVM assign each an identity hash.
 */
final class IdentityMarks implements Marks {
    private final ObjectRecorder recorder;

    IdentityMarks(HeapRoom room) {
        recorder = new ObjectRecorder(room.budget(), room.handles);
    }

    @Override
    public String name() {
        return "identity";
    }

    @Override
    public Cursor newCursor() {
        return new HashCursor();
    }

    @Override
    public void verify() {}

    @Override
    public void close() {
        recorder.close();
    }

    private final class HashCursor implements Cursor {
        private final int[] hashes = new int[EdgeBatch.CAPACITY];

        @SuppressWarnings("unused") // Keeps the compiler from dropping loads that only warm the cache.
        private int touched;

        @Override
        public void locate(EdgeBatch edges) {
            for (int i = 0; i < edges.count; i++) {
                hashes[i] = System.identityHashCode(edges.target(i));
            }
        }

        @Override
        public void claim(EdgeBatch edges) {
            for (int i = 0; i < edges.count; i++) {
                touched += recorder.touch(hashes[i]);
            }
            edges.exceptionCount = 0;
            for (int i = 0; i < edges.count; i++) {
                int before = recorder.size();
                edges.to[i] = recorder.find(edges.targets, i, hashes[i]);
                if (edges.to[i] <= before) {
                    edges.exceptions[edges.exceptionCount++] = i;
                }
            }
        }

        @Override
        public Predicate<EdgeBatch> markedSoFar() {
            int last = recorder.size();
            return edges -> peek(edges) > 0 && peek(edges) <= last;
        }

        @Override
        public int peek(EdgeBatch edges) {
            return Math.max(0, recorder.maybeFind(edges.targets, 0, hashes[0]));
        }
    }
}
