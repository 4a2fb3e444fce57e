package dev.heapglass.jdk;

import dev.heapglass.base.HeapUse;
import dev.heapglass.base.Shortage;
import java.util.HashMap;
import java.util.Map;

/**
 * Lets work start only if the host has room for the code that it will load. Catching an {@code OutOfMemoryError} is too
 * late: it may end the JVM, and a class whose initialiser met one is broken for good.
 *
 * <p>All work together takes at most half of the Metaspace that the host had left, so that a series of requests cannot
 * halve it again and again. Thread-safe. Once {@link #ofThisJvm} has returned, a refusal for want of room loads no class.
 */
public final class Admission {
    private static final long KB = 1024;
    private static final long MB = 1024 * KB;

    /** Work that has run before still takes Metaspace, for the compilers' profiles and for paths that it had not taken. */
    private static final long REPEAT_METASPACE_BYTES = 128 * KB;

    private static final long REPEAT_HEAP_BYTES = 256 * KB;

    /** More than all our code takes. It bounds the error of charging us for classes that the host loads meanwhile. */
    private static final long ALL_CODE_BYTES = 16 * MB;

    /** At most a fifth of what our classes take of Metaspace is in the compressed class space. */
    private static final int METASPACE_PER_CLASS_BYTE = 5;

    /**
     * Code keeps part of its heap for good, and full collections come faster by the share of the room that this is. With
     * so much room, that share is under a twentieth.
     */
    private static final int ROOM_PER_HEAP_BYTE = 8;

    private static final Admission OF_THIS_JVM = new Admission(new Pools());

    private final Room room;
    private final Map<String, Claim> claims = new HashMap<>();
    private long lastRoomBytes;
    private long allowanceBytes;

    /** Upper bounds of what work takes the first time that it runs. {@code ShortagesIT} holds them against the truth. */
    public enum Cost {
        /** The agent's start before {@code main}, when the host has yet to show how much room it needs. */
        NONE(0, 0),
        /** Its start in a running host. */
        ATTACH(1536 * KB, 2 * MB),
        /** The same with the JDK's providers of cryptography. */
        TLS_ATTACH(8 * MB, 8 * MB),
        /** Netty, and the table of endpoints. */
        CONNECTION(4 * MB, 4 * MB),
        /** The same with a handshake. */
        TLS_CONNECTION(5 * MB, 6 * MB),
        /** A reply that needs no analysis. */
        QUICK_REPLY(512 * KB, MB),
        /** An analysis and its report, without the job that it waits for. */
        ANALYSIS(1536 * KB, 2 * MB),
        /** The walker, and what one kind of job adds to it. */
        JOB(2560 * KB, 4 * MB);

        public final long metaspaceBytes;
        private final long heapBytes;

        Cost(long metaspaceBytes, long heapBytes) {
            this.metaspaceBytes = metaspaceBytes;
            this.heapBytes = heapBytes;
        }
    }

    /** What the host has left. */
    interface Room {
        long metaspaceBytes();

        long classSpaceBytes();

        boolean hasHeapFor(long bytes);

        boolean fullCollectionsKeepComing();
    }

    Admission(Room room) {
        this.room = room;
        lastRoomBytes = codeRoomBytes();
        allowanceBytes = lastRoomBytes / 2;
    }

    public static Admission ofThisJvm() {
        return OF_THIS_JVM;
    }

    /**
     * Sets room aside until the claim is closed, or throws the refusal of a {@link Shortage}.
     *
     * @param work one of a bounded set of names. Work of one name runs the same code, and so shares one claim
     */
    public synchronized Claim claim(String work, Cost cost) {
        settle();
        Claim claim = claims.get(work);
        if (claim == null) {
            claim = new Claim();
            claims.put(work, claim);
        }
        boolean first = !claim.loaded && claim.holders == 0;
        long wanted = Math.max(claim.unspentBytes, first ? cost.metaspaceBytes : REPEAT_METASPACE_BYTES);
        long promised = wanted - claim.unspentBytes;
        for (Claim other : claims.values()) {
            promised += other.unspentBytes;
        }
        if (promised > allowanceBytes) {
            throw (room.metaspaceBytes() <= codeRoomBytes() ? Shortage.METASPACE : Shortage.CLASS_SPACE).refusal();
        }
        // Most of the cost is garbage at once, which a tiny heap gets through in several collections.
        if (!hasHeapFor(claim.loaded ? REPEAT_HEAP_BYTES : Math.min(cost.heapBytes, HeapUse.maxBytes() / 8))) {
            throw Shortage.HEAP.refusal();
        } else if (first
                && !hasHeapFor(Math.min(ROOM_PER_HEAP_BYTE * cost.heapBytes, HeapUse.maxBytes() / 8))
                && room.fullCollectionsKeepComing()) {
            throw Shortage.CALM.refusal();
        }
        claim.unspentBytes = wanted;
        claim.holders++;
        return claim;
    }

    /** Whether the heap has room for this much and for the collector's own needs. Young garbage counts as room. */
    public boolean hasHeapFor(long bytes) {
        return room.hasHeapFor(bytes);
    }

    /** Charges the Metaspace that has gone to the open claims, as far as they reach. Half of what has returned is ours. */
    private void settle() {
        long now = codeRoomBytes();
        long gone = Math.max(0, lastRoomBytes - now);
        allowanceBytes += Math.max(0, now - lastRoomBytes) / 2;
        for (Claim claim : claims.values()) {
            long spent = Math.min(gone, claim.unspentBytes);
            claim.unspentBytes -= spent;
            allowanceBytes -= spent;
            gone -= spent;
        }
        allowanceBytes = Math.min(now / 2, Math.max(allowanceBytes, now / 2 - ALL_CODE_BYTES));
        lastRoomBytes = now;
    }

    private long codeRoomBytes() {
        long classSpace = Math.min(room.classSpaceBytes(), Long.MAX_VALUE / METASPACE_PER_CLASS_BYTE);
        return Math.min(room.metaspaceBytes(), classSpace * METASPACE_PER_CLASS_BYTE);
    }

    /** Close it once for each time that it was granted. */
    public final class Claim implements AutoCloseable {
        private boolean loaded;
        private int holders;
        private long unspentBytes;

        private Claim() {}

        /** The work has loaded its code, so the rest of the claim is given back. */
        public void loaded() {
            synchronized (Admission.this) {
                settle();
                loaded = true;
                unspentBytes = Math.min(unspentBytes, REPEAT_METASPACE_BYTES);
            }
        }

        @Override
        public void close() {
            synchronized (Admission.this) {
                try {
                    settle();
                } finally {
                    if (--holders == 0) {
                        unspentBytes = 0;
                    }
                }
            }
        }
    }

    private static final class Pools implements Room {
        @Override
        public long metaspaceBytes() {
            return MemoryPools.metaspaceBytesLeft();
        }

        @Override
        public long classSpaceBytes() {
            return MemoryPools.classSpaceBytesLeft();
        }

        @Override
        public boolean fullCollectionsKeepComing() {
            return FullCollections.keepComing();
        }

        @Override
        public boolean hasHeapFor(long bytes) {
            // No collector keeps a quarter of the heap from the host, so that much more spares us reading the pools.
            return HeapUse.freeBytes() >= bytes + MemoryPools.collectorsBytes() + HeapUse.maxBytes() / 4
                    || MemoryPools.heapBytesLeft(true) >= bytes;
        }
    }
}
