package dev.heapglass.http;

import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.UnpooledHeapByteBuf;
import io.netty.channel.DefaultChannelId;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.Recycler;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.internal.PlatformDependent;
import io.netty.util.internal.logging.InternalLogger;
import io.netty.util.internal.logging.InternalLoggerFactory;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;

/** Makes Netty a quiet guest: no Unsafe, no pools, no direct memory, no flight recorder and no logging. */
final class Netty {
    /** The build relocates these names along with Netty, so they are never those of a host's own copy. */
    private static final Map<String, String> PROPERTIES = Map.ofEntries(
            Map.entry("io.netty.noUnsafe", "true"),
            Map.entry("io.netty.noPreferDirect", "true"),
            Map.entry("io.netty.noKeySetOptimization", "true"),
            Map.entry("io.netty.jfr.enabled", "false"),
            Map.entry("io.netty.allocator.type", "unpooled"),
            Map.entry("io.netty.recycler.maxCapacityPerThread", "0"),
            Map.entry("io.netty.leakDetection.level", "disabled"),
            Map.entry("io.netty.machineId", "00:00:00:00:00:00"),
            Map.entry("io.netty.processId", "0"),
            // Otherwise it reads /etc/os-release, through a direct buffer.
            Map.entry("io.netty.osClassifiers", ""));

    private Netty() {}

    /** Call before any other use of Netty. It reads its settings only from system properties, which are then removed. */
    static void configure() {
        InternalLoggerFactory.setDefaultFactory(new Silence());
        PROPERTIES.forEach(System::setProperty);
        try {
            for (Class<?> reader : List.of(
                    PlatformDependent.class,
                    ResourceLeakDetector.class,
                    Recycler.class,
                    ByteBufUtil.class,
                    DefaultChannelId.class,
                    NioIoHandler.class)) {
                MethodHandles.lookup().ensureInitialized(reader);
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        } finally {
            PROPERTIES.keySet().forEach(System::clearProperty);
        }
    }

    static ByteBufAllocator heapOnly() {
        return new AbstractByteBufAllocator(false) {
            @Override
            protected ByteBuf newHeapBuffer(int initialCapacity, int maxCapacity) {
                return new UnpooledHeapByteBuf(this, initialCapacity, maxCapacity);
            }

            @Override
            protected ByteBuf newDirectBuffer(int initialCapacity, int maxCapacity) {
                return newHeapBuffer(initialCapacity, maxCapacity);
            }

            @Override
            public boolean isDirectBufferPooled() {
                return false;
            }
        };
    }

    /** Netty would start {@code java.util.logging}, and the host could then no longer choose its manager. */
    private static final class Silence extends InternalLoggerFactory {
        private final InternalLogger logger = (InternalLogger) Proxy.newProxyInstance(
                Netty.class.getClassLoader(),
                new Class<?>[] {InternalLogger.class},
                (proxy, method, arguments) -> method.getReturnType() == boolean.class ? false : null);

        @Override
        protected InternalLogger newInstance(String name) {
            return logger;
        }
    }
}
