package dev.heapglass.cards;

/** JDK 7's {@code CardTableEntryClosure}. */
interface CardClosure {
    /** Deals with one card. Returns false to stop, which leaves the buffer's other cards queued. */
    boolean doCard(int card);
}
