package dev.heapglass.cards;

/** A queue's buffer. The index counts down, so the cards are those from it to the end, newest first. */
final class CardBuffer {
    private final int[] cards;
    private int index;

    CardBuffer(int capacity) {
        cards = new int[capacity];
        index = capacity;
    }

    int size() {
        return cards.length - index;
    }

    boolean isFull() {
        return index == 0;
    }

    void add(int card) {
        cards[--index] = card;
    }

    /** Takes out each card before the closure sees it, until the closure stops. Returns how many were taken. */
    int consume(CardClosure closure) {
        int first = index;
        boolean more = true;
        while (more && index < cards.length) {
            more = closure.doCard(cards[index++]);
        }
        return index - first;
    }
}
