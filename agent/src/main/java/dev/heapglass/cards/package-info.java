/**
 * A simulation of G1's post-write barrier and dirty card queues, in two halves.
 *
 * <p>The storing thread runs the {@link dev.heapglass.cards.Barrier}: HotSpot's four filters, against a card table of
 * our own. It takes no lock, and passes each card that it dirties to a bounded ring. One thread of ours plays the ring
 * into the {@link dev.heapglass.cards.CardModel}, which holds JDK 7's queues and cleans the cards again. The model has no
 * clock and no thread: the same calls give the same log.
 */
package dev.heapglass.cards;
