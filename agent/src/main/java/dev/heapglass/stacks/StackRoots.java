package dev.heapglass.stacks;

import dev.heapglass.jdk.BlockingCalls;
import dev.heapglass.jdk.Feature;
import dev.heapglass.rewrite.BootHooks;
import dev.heapglass.rewrite.Rewriting;
import dev.heapglass.values.Reading;
import dev.heapglass.walk.Frames;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What threads hold in their frames: virtual threads are read, and platform threads publish it as they block. */
public final class StackRoots implements Frames, AutoCloseable {
    private final @Nullable Publisher publisher;
    private final @Nullable Rewriting rewriting;

    private StackRoots(@Nullable Publisher publisher, @Nullable Rewriting rewriting) {
        this.publisher = publisher;
        this.rewriting = rewriting;
    }

    /**
     * With {@code publish}, rewrites the JDK's blocking calls so that platform threads publish their locals. On a JDK
     * where that cannot be done, it goes on without.
     */
    public static StackRoots start(Instrumentation instrumentation, boolean publish) {
        if (!publish || !Feature.WALKS.isOn() || !Feature.LOCALS.isOn()) {
            return new StackRoots(null, null);
        }
        BootHooks.define(instrumentation, "dev.heapglass.hook.Blocking$Listener", "dev.heapglass.hook.Blocking");
        Publisher publisher;
        try {
            publisher = Publisher.start();
        } catch (ClassNotFoundException | InternalError | LinkageError e) {
            Feature.LOCALS.switchOff("this JDK's frames cannot be read (" + e + ")");
            return new StackRoots(null, null);
        }
        BlockingCalls calls = new BlockingCalls();
        Rewriting rewriting = Rewriting.start(instrumentation, new Rewriting.Rewriter() {
            @Override
            public byte @Nullable [] rewrite(Module module, String name, byte[] classFile) {
                return calls.rewrite(module.getClassLoader(), name, classFile);
            }
        });
        List<Class<?>> jdk = new ArrayList<>();
        List<Class<?>> hosts = new ArrayList<>();
        for (Class<?> type : calls.loadedTargets(instrumentation)) {
            (type.getClassLoader() == null ? jdk : hosts).add(type);
        }
        // The JDK's methods block rather than compute, and looking for loops would slow every start-up.
        rewriting.retransform(jdk);
        if (!hosts.isEmpty()) {
            rewriting.retransformSparingLoops(hosts);
        }
        return new StackRoots(publisher, rewriting);
    }

    @Override
    public Reading begin() {
        return new FrameReading(publisher);
    }

    /** Restores the bytecode. A call that is blocked now ends in its rewritten form, whose hooks then do nothing. */
    @Override
    public void close() {
        if (publisher != null && rewriting != null) {
            publisher.stop();
            rewriting.close();
        }
    }
}
