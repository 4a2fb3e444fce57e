package dev.heapglass.walk;

import java.util.List;

/** The outcome of a walk: the consumer of the attempt that counted, and the live classes in no order. */
public record Walk<C extends WalkConsumer>(C consumer, List<ClassTotal> classes, WalkSummary summary) {}
