package dev.heapglass.walk;

/** The live instances of one class. */
public record ClassTotal(WalkedClass type, long instances, long bytes) {}
