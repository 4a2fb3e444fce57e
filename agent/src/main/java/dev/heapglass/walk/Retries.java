package dev.heapglass.walk;

import dev.heapglass.hotspot.Collector;

/**
 * What to try after an attempt fails. Collections that move old objects come in bursts, so address marks get several
 * chances. Identity marks then finish under any collector, if the heap has room for them. If not, the address marks get
 * their last chances, and now put up with lost marks: a count that may be a little high beats one cut short.
 */
final class Retries {
    /** One cycle of ZGC or Shenandoah has up to four pauses, and each ends an attempt. */
    private static final int ADDRESS_ATTEMPTS_FIRST = Collector.running().movesConcurrently() ? 5 : 3;

    private static final int ATTEMPTS = ADDRESS_ATTEMPTS_FIRST + 3;
    private static final int RESTARTS_FOR_CHANGES = 2;
    /** On the first attempt, young objects may take this share of the used heap: 1/16 byte an object, or so. */
    private static final int YOUNG_HANDLE_SHARE = 512;

    private static final long YOUNG_HANDLE_FLOOR_BYTES = 256 * 1024;

    private final boolean hasAddresses;
    private int attempts;
    private boolean identityIsTooLarge;

    Retries(boolean hasAddresses) {
        this.hasAddresses = hasAddresses;
    }

    int attempts() {
        return attempts;
    }

    void start() {
        attempts++;
    }

    boolean usesAddresses() {
        return hasAddresses && (attempts <= ADDRESS_ATTEMPTS_FIRST || identityIsTooLarge);
    }

    /** Whether a map that resizes, or a list that outgrows the walk, ends this attempt. */
    boolean mayStartAgain() {
        return attempts <= RESTARTS_FOR_CHANGES;
    }

    /**
     * Whether this attempt keeps its handles from the JVM while the heap has plenty of room. Without that, none can finish
     * while ZGC runs cycles back to back, or Shenandoah clears all soft references in each.
     */
    boolean holdsFirmly() {
        return Collector.running().movesConcurrently() && attempts > (hasAddresses ? ADDRESS_ATTEMPTS_FIRST : 1);
    }

    /** The first attempt bets that there are few young objects, or else that no GC will come. */
    AddressMarks.Policy policy(HeapRoom room) {
        long affordable = room.budget().heapBytesLeft() / 2;
        long modest = Math.max(YOUNG_HANDLE_FLOOR_BYTES, room.usedAtStart() / YOUNG_HANDLE_SHARE);
        return new AddressMarks.Policy(attempts == 1 ? Math.min(affordable, modest) : affordable, identityIsTooLarge);
    }

    /** Whether another attempt is worth making after this one failed. */
    boolean goOn(boolean forWantOfMemory) {
        if (forWantOfMemory && (usesAddresses() || !hasAddresses)) {
            return false;
        }
        identityIsTooLarge |= !usesAddresses();
        return attempts < ATTEMPTS;
    }
}
