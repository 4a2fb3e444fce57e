package dev.heapglass.walk;

import dev.heapglass.base.Effort;
import dev.heapglass.base.HeapChanged;
import dev.heapglass.base.MemoryBudget;
import dev.heapglass.base.Progress;
import dev.heapglass.base.Refusal;
import dev.heapglass.handles.ZgcCycles;
import dev.heapglass.hotspot.Addresses;
import dev.heapglass.hotspot.Route;
import dev.heapglass.hotspot.Shapes;
import dev.heapglass.jdk.Feature;
import dev.heapglass.refs.FullGc;
import dev.heapglass.refs.ReferenceProcessing;
import java.lang.instrument.Instrumentation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Walks the live heap while the host runs, making as many attempts as {@link Retries} allows. One walk at a time. */
public final class Walker {
    private final Instrumentation instrumentation;
    private final Options options;
    private final MemoryBudget budget;
    private final HeapRation ration = new HeapRation();
    private final Frames frames;
    private final Consumer<Walk<?>> listener;
    private final Route route;
    private final CoverageMeter coverageMeter;

    /** See the options of the same names. */
    public record Options(int threads, boolean portable) {}

    public Walker(
            Instrumentation instrumentation,
            Options options,
            MemoryBudget budget,
            Frames frames,
            Consumer<Walk<?>> listener) {
        this.instrumentation = instrumentation;
        this.options = options;
        this.budget = budget;
        this.frames = frames;
        this.listener = listener;
        Feature.WALKS.require();
        this.route = Route.choose(instrumentation, options.portable());
        this.coverageMeter = new CoverageMeter(options.portable());
    }

    public Shapes shapes() {
        return route.shapes();
    }

    /**
     * Walks on the calling thread and its helpers. A walk that cannot finish returns what it has, as incomplete.
     *
     * @throws Refusal if there is no memory even to start
     */
    public <C extends WalkConsumer> Walk<C> walk(Supplier<C> consumers, Progress progress) {
        budget.forNextJob();
        Walk<C> walk = new Run<>(consumers, progress).untilDone();

        listener.accept(walk);
        return walk;
    }

    /** What an attempt left. {@code failure} is null if it finished. */
    private record Outcome<C>(
            C consumer,
            boolean hasGraph,
            List<ClassTotal> classes,
            String marks,
            Coverage coverage,
            List<String> doubts,
            @Nullable RuntimeException failure) {}

    private final class Run<C extends WalkConsumer> {
        private final Supplier<C> consumers;
        private final Progress progress;
        private final Retries retries = new Retries(route.addresses() != null);
        private final Instant started = Instant.now();
        private final long startNanos = System.nanoTime();
        private final Effort effortBefore = Effort.ofThisThread();
        private Effort helpersEffort = Effort.NONE;

        Run(Supplier<C> consumers, Progress progress) {
            this.consumers = consumers;
            this.progress = progress;
        }

        /** Returns the attempt that got furthest; but a graph is too large to keep while the next is built. */
        Walk<C> untilDone() {
            Outcome<C> best = null;
            try {
                while (true) {
                    Outcome<C> last;
                    try {
                        last = attempt();
                    } catch (Refusal noRoom) {
                        if (best == null || noRoom.kind() != Refusal.Kind.NO_MEMORY) {
                            throw noRoom;
                        }
                        return finish(best);
                    }
                    best = best == null ? last : better(best, last);
                    if (last.failure == null || !retries.goOn(last.failure instanceof Refusal)) {
                        return finish(best);
                    }
                    if (best.hasGraph) {
                        best.consumer.discard();
                        best = null;
                    }
                }
            } catch (RuntimeException | Error e) {
                if (best != null) {
                    best.consumer.discard();
                }
                throw e;
            }
        }

        private Outcome<C> better(Outcome<C> earlier, Outcome<C> last) {
            boolean lastWins = last.failure == null || worth(last) >= worth(earlier);
            (lastWins ? earlier : last).consumer.discard();
            return lastWins ? last : earlier;
        }

        /** An attempt that was outrun has counted what was never there at once, so any other is better. */
        private long worth(Outcome<C> outcome) {
            return HeapChanged.OUTRUN.equals(outcome.failure) ? -1 : bytes(outcome.classes);
        }

        private Outcome<C> attempt() {
            retries.start();
            progress.report("walking", 0, 0);
            try {
                ration.admit(budget, options.threads(), progress);
            } catch (Refusal refusal) {
                throw noTable(refusal);
            }
            Effort before = Effort.ofThisThread();
            C consumer = consumers.get();
            try (Frames.Reading reading = frames.begin()) {
                Attempt attempt;
                RuntimeException failure = null;
                try (HeapRoom room = newRoom()) {
                    attempt = newAttempt(consumer, reading, room);
                    try (attempt) {
                        attempt.run();
                    } catch (HeapChanged | Refusal e) {
                        failure = e;
                    }
                } catch (HeapChanged beforeItBegan) {
                    return new Outcome<>(
                            consumer,
                            consumer.graph() != null,
                            List.of(),
                            "none",
                            coverageMeter.measure(0, 0, 0, false, reading.seen()),
                            List.of(),
                            beforeItBegan);
                }
                helpersEffort = helpersEffort.plus(attempt.walkThreads.helpersEffort());
                Effort spent = Effort.ofThisThread().minus(before).plus(attempt.walkThreads.helpersEffort());
                ration.charge(
                        Math.max(spent.allocatedBytes(), budget.peakHeapBytes()),
                        attempt.room.mostFreeBytes(),
                        failure != null);
                List<ClassTotal> classes = attempt.liveClasses();
                Coverage coverage = coverageMeter.measure(
                        bytes(classes),
                        attempt.stackOnlyBytes(),
                        budget.peakHeapBytes(),
                        failure == null,
                        reading.seen());
                return new Outcome<>(
                        consumer,
                        attempt.sink != null,
                        classes,
                        attempt.marks.name(),
                        coverage,
                        attempt.doubts(),
                        failure);
            } catch (RuntimeException | Error e) {
                consumer.discard();
                if (e instanceof Refusal refusal && refusal.kind() == Refusal.Kind.NO_MEMORY) {
                    throw noTable(refusal);
                }
                throw e;
            } finally {
                budget.giveAllHeap();
            }
        }

        private HeapRoom newRoom() {
            ZgcCycles cycles = new ZgcCycles(route.addresses(), !retries.usesAddresses(), progress);
            return new HeapRoom(budget, cycles, retries.holdsFirmly(), progress);
        }

        private Attempt newAttempt(C consumer, Frames.Reading reading, HeapRoom room) {
            GraphSink sink = consumer.graph();
            ReferenceProcessing references = Objects.requireNonNullElseGet(
                    consumer.references(),
                    () -> sink == null ? FullGc.inAnyOrder(options.portable()) : FullGc.onThisJvm(options.portable()));

            Attempt.Setup setup = new Attempt.Setup(
                    route.shapes(),
                    instrumentation::getAllLoadedClasses,
                    reading,
                    references,
                    sink,
                    options.threads(),
                    retries.mayStartAgain());
            return new Attempt(setup, walkThreads -> newMarks(sink != null, walkThreads, room), room, progress);
        }

        private Marks newMarks(boolean numbered, WalkThreads walkThreads, HeapRoom room) {
            Addresses addresses = route.addresses();
            if (addresses == null || !retries.usesAddresses()) {
                return new IdentityMarks(room);
            }
            return new AddressMarks(addresses, route.generations(), numbered, retries.policy(room), walkThreads, room);
        }

        private Walk<C> finish(Outcome<C> outcome) {
            if (outcome.classes.isEmpty() && outcome.failure instanceof Refusal refusal) {
                throw noTable(refusal);
            }
            List<String> warnings = new ArrayList<>(outcome.doubts);
            if (outcome.failure != null) {
                warnings.add(
                        0,
                        "The walk was cut short, so the totals are "
                                + (HeapChanged.OUTRUN.equals(outcome.failure) ? "too high" : "too low") + ": "
                                + outcome.failure.getMessage() + ".");
            }
            boolean complete = warnings.isEmpty();
            if (outcome.failure == null) {
                outcome.coverage.warning().ifPresent(warnings::add);
            }
            Effort effort = Effort.ofThisThread().minus(effortBefore).plus(helpersEffort);
            WalkSummary summary = new WalkSummary(
                    complete,
                    started,
                    (System.nanoTime() - startNanos) / 1_000_000,
                    effort.cpuNanos() / 1_000_000,
                    outcome.classes.stream().mapToLong(ClassTotal::instances).sum(),
                    bytes(outcome.classes),
                    route.name(),
                    outcome.marks,
                    options.threads(),
                    retries.attempts(),
                    Math.max(effort.allocatedBytes(), budget.peakHeapBytes()),
                    budget.peakNativeBytes(),
                    outcome.coverage,
                    List.copyOf(warnings),
                    route.switchedOff(),
                    route.notes());
            return new Walk<>(outcome.consumer, outcome.classes, summary);
        }
    }

    private static Refusal noTable(Refusal cause) {
        return new Refusal(cause.kind(), "there is no memory for a walk at all: " + cause.getMessage());
    }

    private static long bytes(List<ClassTotal> classes) {
        return classes.stream().mapToLong(ClassTotal::bytes).sum();
    }
}
