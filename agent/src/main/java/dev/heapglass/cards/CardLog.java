package dev.heapglass.cards;

/** The newest events of the model, numbered in order. 13 bytes an event. Not thread-safe. */
public final class CardLog {
    public static final int CAPACITY = 1 << 13;

    /** Stands for the simulated refinement thread. */
    static final int REFINEMENT_THREAD = -1;

    /** Stands for the thread that runs a pause. */
    static final int VM_THREAD = -2;

    private static final Event[] EVENTS = Event.values();

    /** Each event has two numbers, named here. */
    public enum Event {
        /** The card, and the site. */
        DIRTIED,
        /** The cards in the buffer that was handed over, and the completed buffers with it. */
        COMPLETED,
        /** The cards cleaned, and those left queued by an early stop. */
        REFINED,
        /** The cards in an ended thread's buffer, and the completed buffers with it. */
        FLUSHED,
        /** The cards that were still queued, and the JVM's count of collections. */
        GC
    }

    /** One event as it is kept. */
    record Raw(long sequence, Event event, int thread, int first, int second) {}

    private final byte[] events = new byte[CAPACITY];
    private final int[] threads = new int[CAPACITY];
    private final int[] firsts = new int[CAPACITY];
    private final int[] seconds = new int[CAPACITY];
    private final long start;
    private long next;

    CardLog(long firstSequence) {
        start = firstSequence;
        next = firstSequence;
    }

    @SuppressWarnings("EnumOrdinal") // A column of references would put G1's real barrier to work at every event.
    void add(Event event, int thread, int first, int second) {
        int at = (int) next++ & (CAPACITY - 1);
        events[at] = (byte) event.ordinal();
        threads[at] = thread;
        firsts[at] = first;
        seconds[at] = second;
    }

    /** The number of the oldest event that is kept. */
    long oldest() {
        return Math.max(start, next - CAPACITY);
    }

    /** The number that the next event will get. */
    long next() {
        return next;
    }

    Raw get(long sequence) {
        int at = (int) sequence & (CAPACITY - 1);
        return new Raw(sequence, EVENTS[events[at]], threads[at], firsts[at], seconds[at]);
    }
}
