package dev.heapglass.rewrite;

import dev.heapglass.base.AgentClasses;
import dev.heapglass.jdk.Privileged;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One change to bytecode, in force until it is closed. It remembers classes by name, so it keeps none alive. */
public final class Rewriting implements AutoCloseable {

    /** A pause lengthens with the classes in it, on top of a fixed cost that grows with the host. */
    private static final int CLASSES_PER_PAUSE = 100;

    private static final long LATE_CLASS_NANOS = 100_000_000;

    private final Instrumentation instrumentation;
    private final Rewriter rewriter;
    private final Transformer transformer = new Transformer();
    private final Set<String> rewritten = ConcurrentHashMap.newKeySet();
    private final Map<String, String> failures = new ConcurrentHashMap<>();
    private final LongSummaryStatistics pauseNanos = new LongSummaryStatistics();

    /** When the transformer last returned a loaded class. The pause of its batch comes after that. */
    private volatile long transformedAt;

    private volatile boolean restoring;
    private volatile boolean forced;
    private volatile Map<String, String> leftOut = Map.of();
    private volatile Map<String, String> unrestored = Map.of();

    /** Runs on any thread that loads a class, so it must load none of the host's and take no lock. */
    public interface Rewriter {
        /**
         * The new class file, or null to leave the class alone. If it throws, the class is left alone and counted.
         *
         * @param name as in {@code java/lang/Thread}
         */
        byte @Nullable [] rewrite(Module module, String name, byte[] classFile);
    }

    private Rewriting(Instrumentation instrumentation, Rewriter rewriter) {
        this.instrumentation = instrumentation;
        this.rewriter = rewriter;
    }

    /** Rewrites classes as they load from now on. For those already loaded, call {@link #retransform}. */
    public static Rewriting start(Instrumentation instrumentation, Rewriter rewriter) {
        // Loads what the transformer needs. Inside it, the loading of a class would call it again.
        AgentClasses.isOurLoader(Rewrite.class.getClassLoader());
        Rewriting rewriting = new Rewriting(instrumentation, rewriter);
        // The transformer also sees our own classes load. Had it to load one in order to pass over them, the JVM would
        // throw ClassCircularityError, and remember it.
        AgentClasses.isOurLoader(Rewrite.class.getClassLoader());
        instrumentation.addTransformer(rewriting.transformer, true);
        return rewriting;
    }

    /** From now on, classes are rewritten and restored even if that strands a loop in the interpreter. */
    public void force() {
        forced = true;
    }

    /** As {@link #retransform}, but for the classes in which a loop is computing. */
    public void retransformSparingLoops(List<Class<?>> classes) {
        leftOut = retransformAllButLoops(classes);
    }

    /** The classes that were not rewritten for the sake of a loop, each with that loop's method. */
    public Map<String, String> leftOut() {
        return leftOut;
    }

    /** Likewise those that were not restored. Their hooks do nothing. */
    public Map<String, String> unrestored() {
        return unrestored;
    }

    private Map<String, String> retransformAllButLoops(List<Class<?>> classes) {
        Map<String, String> loops = forced ? Map.of() : RunningLoops.in(names(classes));
        retransform(classes.stream()
                .filter(type -> !loops.containsKey(type.getName()))
                .toList());
        return loops;
    }

    /** Offers loaded classes to the rewriter. Each batch stops the JVM briefly. Running methods keep their old code. */
    public void retransform(List<Class<?>> classes) {
        List<Class<?>> modifiable = new ArrayList<>();
        for (Class<?> type : classes) {
            if (instrumentation.isModifiableClass(type)) {
                modifiable.add(type);
            }
        }
        for (int from = 0; from < modifiable.size(); from += CLASSES_PER_PAUSE) {
            retransformOrSplit(modifiable.subList(from, Math.min(from + CLASSES_PER_PAUSE, modifiable.size())));
        }
    }

    /** The JVM takes all of a batch or none, and does not say which class it refused. */
    private void retransformOrSplit(List<Class<?>> classes) {
        try {
            transformedAt = System.nanoTime();
            instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
            synchronized (pauseNanos) {
                pauseNanos.accept(System.nanoTime() - transformedAt);
            }
        } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
            if (classes.size() == 1) {
                failures.put(classes.get(0).getName(), e.toString());
            } else {
                retransformOrSplit(classes.subList(0, classes.size() / 2));
                retransformOrSplit(classes.subList(classes.size() / 2, classes.size()));
            }
        }
    }

    /** How many classes of distinct names run rewritten. */
    public int rewrittenCount() {
        int count = 0;
        for (String name : rewritten) {
            count += failures.containsKey(name) ? 0 : 1;
        }
        return count;
    }

    /** The classes left alone because the rewriter threw or the JVM refused the result, by name, with the cause. */
    public Map<String, String> failures() {
        return new TreeMap<>(failures);
    }

    /** How often retransforming has stopped the JVM. */
    public int pauses() {
        synchronized (pauseNanos) {
            return (int) pauseNanos.getCount();
        }
    }

    /** An upper bound: it includes parsing the last class of the batch. */
    public long longestPauseNanos() {
        synchronized (pauseNanos) {
            return Math.max(0, pauseNanos.getMax());
        }
    }

    /**
     * Restores the bytecode, but for the {@link #unrestored} classes; closing again tries those once more. What other agents
     * changed stays.
     */
    @Override
    public void close() {
        if (restoring) {
            unrestored = retransformAllButLoops(loaded(unrestored.keySet()));
            return;
        }
        restoring = true;
        try {
            if (!names(loaded(rewritten)).containsAll(rewritten)) {
                // Unloaded, or rewritten a moment ago and still being defined.
                LockSupport.parkNanos(LATE_CLASS_NANOS);
            }
            unrestored = retransformAllButLoops(loaded(rewritten));
        } finally {
            instrumentation.removeTransformer(transformer);
        }
    }

    private List<Class<?>> loaded(Set<String> names) {
        List<Class<?>> found = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (names.contains(type.getName())) {
                found.add(type);
            }
        }
        return found;
    }

    private static Set<String> names(List<Class<?>> classes) {
        return classes.stream().map(Class::getName).collect(Collectors.toSet());
    }

    private final class Rewrite extends Privileged<byte @Nullable []> {
        private final Module module;
        private final String name;
        private final byte[] classFile;

        Rewrite(Module module, String name, byte[] classFile) {
            this.module = module;
            this.name = name;
            this.classFile = classFile;
        }

        @Override
        public byte @Nullable [] run() {
            return rewriter.rewrite(module, name, classFile);
        }
    }

    private final class Transformer implements ClassFileTransformer {
        @Override
        public byte @Nullable [] transform(
                Module module,
                @Nullable ClassLoader loader,
                @Nullable String name,
                @Nullable Class<?> loaded,
                @Nullable ProtectionDomain domain,
                byte[] classFile) {
            if (name == null || AgentClasses.isOurLoader(loader)) {
                return null;
            }
            try {
                byte[] result = restoring ? null : new Rewrite(module, name, classFile).call();
                if (result != null) {
                    rewritten.add(name.replace('/', '.'));
                }
                return result;
            } catch (RuntimeException | LinkageError e) {
                failures.put(name.replace('/', '.'), e.toString());
                return null;
            } finally {
                if (loaded != null) {
                    transformedAt = System.nanoTime();
                }
            }
        }
    }
}
