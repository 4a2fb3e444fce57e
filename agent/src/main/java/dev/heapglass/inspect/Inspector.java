package dev.heapglass.inspect;

import dev.heapglass.base.MemoryBudget;
import dev.heapglass.base.Progress;
import dev.heapglass.base.SpareOffHeap;
import dev.heapglass.jdk.MemoryPools;
import dev.heapglass.jdk.VmRoots;
import dev.heapglass.stacks.StackRoots;
import dev.heapglass.walk.Walk;
import dev.heapglass.walk.WalkConsumer;
import dev.heapglass.walk.Walker;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The way into the agent. Creating it is cheap: the VM is first examined when a walk is asked for. */
public final class Inspector implements AutoCloseable {
    private static final long SMALL_HEAP_BYTES = 32 << 20;

    private final Instrumentation instrumentation;
    private final Settings settings;
    private final StackRoots stackRoots;
    private final Jobs jobs = new Jobs();
    private final List<Consumer<Walk<?>>> listeners = new CopyOnWriteArrayList<>();
    private @Nullable MemoryBudget budget;
    private @Nullable Walker walker;
    private volatile boolean hasWalked;

    /** The caller's module must have been granted the JDK's internals. */
    public Inspector(Instrumentation instrumentation, Settings settings) {
        this.instrumentation = instrumentation;
        this.settings = settings;
        VmRoots.adoptArchivedObjects();
        this.stackRoots = StackRoots.start(instrumentation, settings.stacks());
    }

    public Instrumentation instrumentation() {
        return instrumentation;
    }

    public Settings settings() {
        return settings;
    }

    /** Every walk runs as one of these jobs. */
    public Jobs jobs() {
        return jobs;
    }

    /** For use inside a job. */
    StackRoots frames() {
        return stackRoots;
    }

    /** The one budget of everything that the agent holds and does. */
    public synchronized MemoryBudget budget() {
        if (budget == null) {
            budget = new MemoryBudget(settings.maxMemoryBytes(), MemoryPools::spareHeapBytes, SpareOffHeap::bytes);
        }
        return budget;
    }

    /** The walker, whose {@code walk} is for use inside a job. */
    public synchronized Walker walker() {
        if (walker == null) {
            walker = new Walker(
                    instrumentation,
                    new Walker.Options(settings.threads(), settings.portable()),
                    budget(),
                    stackRoots,
                    walk -> listeners.forEach(listener -> listener.accept(walk)));
        }
        return walker;
    }

    /** Walks for class totals alone, or shares such a walk that is under way. */
    public Walk<?> census() throws InterruptedException {
        return jobs.run("histogram", this::takeCensus);
    }

    /** The first walk links the walker's code as it goes, and misses the 70 KB that this takes. A small heap would show that. */
    private Walk<?> takeCensus(Progress progress) {
        Supplier<WalkConsumer> totalsOnly = () -> new WalkConsumer() {};
        boolean first = !hasWalked;
        Walk<?> walk = walker().walk(totalsOnly, progress);
        hasWalked = true;
        return first && walk.summary().bytes() < SMALL_HEAP_BYTES ? walker().walk(totalsOnly, progress) : walk;
    }

    /** Tells {@code listener} of every finished walk, on the walk's thread. It must not keep the walk's consumer. */
    public void onWalk(Consumer<Walk<?>> listener) {
        listeners.add(listener);
    }

    @Override
    public void close() {
        jobs.close();
        stackRoots.close();
    }
}
