package dev.heapglass.stores;

import dev.heapglass.base.AgentClasses;
import dev.heapglass.cards.Sites;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.rewrite.Rewriting;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps the reference stores of some packages rewritten, in loaded classes and in those that load, until it restores them. */
public final class StoreRewriting {
    private final Instrumentation instrumentation;
    private final Packages packages;
    private final Sites sites;
    private final Map<String, String> skipped = new ConcurrentHashMap<>();
    private final Rewriting rewriting;
    private volatile List<String> runningMethods = List.of();

    /**
     * How far the rewriting got, and what it cost.
     *
     * @param skipped the classes and methods that were left alone, with the reason
     * @param leftOut the classes that were not rewritten because a loop was computing in them, with its method
     * @param unrestored likewise those that were not restored
     * @param runningMethods those with stores that were running, and keep their old code until they return
     * @param pauses how often rewriting and restoring stopped the JVM
     */
    public record Reach(
            int classes,
            Map<String, String> skipped,
            Map<String, String> leftOut,
            Map<String, String> unrestored,
            List<String> runningMethods,
            int pauses,
            double longestPauseMillis) {}

    /** Rewrites classes as they load from now on. Only after {@link StoreBridge#define}. */
    public StoreRewriting(Instrumentation instrumentation, Packages packages, Sites sites) {
        this.instrumentation = instrumentation;
        this.packages = packages;
        this.sites = sites;
        rehearse();
        this.rewriting = Rewriting.start(instrumentation, this::rewrite);
    }

    /** Rewrites the classes that are loaded already; with {@code force}, also those in which a loop is computing. */
    public void rewriteLoadedClasses(boolean force) {
        if (force) {
            rewriting.force();
        }
        List<Class<?>> chosen = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (!AgentClasses.isOurLoader(type.getClassLoader())
                    && instrumentation.isModifiableClass(type)
                    && packages.includes(type.getModule(), type.getName())) {
                chosen.add(type);
            }
        }
        if (!chosen.isEmpty()) {
            RunningMethods before = new RunningMethods();
            rewriting.retransformSparingLoops(chosen);
            runningMethods = before.stillRunning(sites);
        }
    }

    public Reach reach() {
        Map<String, String> all = new TreeMap<>(skipped);
        all.putAll(rewriting.failures());
        return new Reach(
                rewriting.rewrittenCount(),
                all,
                rewriting.leftOut(),
                rewriting.unrestored(),
                runningMethods,
                rewriting.pauses(),
                Math.ceil(rewriting.longestPauseNanos() / 1e5) / 10);
    }

    /** Restores what it can, and returns whether nothing is left to restore. May be called again. */
    public boolean restore() {
        rewriting.close();
        return rewriting.unrestored().isEmpty();
    }

    private byte @Nullable [] rewrite(Module module, String internalName, byte[] classFile) {
        ClassLoader loader = module.getClassLoader();
        String name = internalName.replace('/', '.');
        if (!packages.includes(module, name)) {
            return null;
        }
        if (!StoreBridge.isVisibleTo(loader)) {
            skipped.put(name, "its class loader hides part of java.lang");
            return null;
        }
        return StoreRewriter.rewrite(loader, classFile, sites, skipped::put);
    }

    /**
     * Loads what the transformer needs before it is installed. Were it to need a class in the middle of that class's own
     * loading, the JVM would throw {@code ClassCircularityError}, and remember it.
     */
    private void rehearse() {
        // It has every kind of store: before super(...) in the inner class, and the others in the outer.
        for (String sample : List.of("ArrayList", "ArrayList$Itr")) {
            try (InputStream in = Object.class.getModule().getResourceAsStream("java/util/" + sample + ".class")) {
                byte[] classFile = Objects.requireNonNull(in, sample).readAllBytes();
                StoreRewriter.rewrite(ClassLoader.getSystemClassLoader(), classFile, new Sites(0), skipped::put);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        StoreBridge.isVisibleTo(null);
        JdkClasses.isJdk(Object.class);
    }
}
