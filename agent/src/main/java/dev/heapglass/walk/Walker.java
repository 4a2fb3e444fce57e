package dev.heapglass.walk;

import dev.heapglass.vm.MemoryBudget;
import java.lang.instrument.Instrumentation;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Walks the live heap. */
public final class Walker {
    /** See the options of the same names. */
    public record Options(int threads, OptionalLong maxMemoryBytes, boolean portable) {}

    public Walker(Instrumentation instrumentation, Options options, Frames frames, Consumer<Walk<?>> listener) {}

    /** Walks on the calling thread and its helpers. */
    public <C extends WalkConsumer> Walk<C> walk(Supplier<C> consumers, Progress progress) {
        return walk(consumers, progress, new MemoryBudget(OptionalLong.empty()));
    }

    /** As above, for a consumer that draws on the same budget. */
    @SuppressWarnings("DoNotCallSuggester")
    public <C extends WalkConsumer> Walk<C> walk(Supplier<C> consumers, Progress progress, MemoryBudget budget) {
        throw new UnsupportedOperationException("no traversal yet");
    }
}
