package dev.heapglass.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.heapglass.api.Api;
import dev.heapglass.api.Task;
import dev.heapglass.base.AgentThread;
import dev.heapglass.jdk.Admission;
import dev.heapglass.jdk.SocketBuffer;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpRequestDecoder;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** One event loop for all sockets, and two small pools for handlers. Its state belongs to the event loop. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed channel operation ends in that channel's closing.
final class Server {
    private static final int IDLE_THREAD_SECONDS = 5;
    private static final int COPY_BYTES = 64 * 1024;

    private final Api api;
    private final @Nullable Tls tls;
    private final ByteBufAllocator allocator = Netty.heapOnly();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final ThreadPoolExecutor handlers = pool(Limits.HANDLERS);
    private final ThreadPoolExecutor quickHandlers = pool(Limits.QUICK_HANDLERS);
    private final EventLoop loop = new Loop(threads("http"));
    private final SocketBuffer copies;

    /** Oldest first. */
    private final Set<Connection> connections = new LinkedHashSet<>();

    private boolean sweeping;

    Server(@Nullable Tls tls, Api api) {
        this.api = api;
        this.tls = tls;
        copies = new SocketBuffer(COPY_BYTES);
    }

    /**
     * Takes over a client and its claim, unless it throws. It waits for the event loop, so that clients who come faster
     * than they are served stay in the kernel's backlog.
     */
    void adopt(SocketChannel client, Admission.Claim claim) throws IOException {
        client.setOption(StandardSocketOptions.SO_SNDBUF, Limits.SOCKET_BYTES);
        client.setOption(StandardSocketOptions.TCP_NODELAY, true);
        loop.submit(() -> register(new ClientChannel(client, copies), claim)).syncUninterruptibly();
    }

    private void register(Channel channel, Admission.Claim claim) {
        if (connections.size() >= Limits.CONNECTIONS && !makeRoom()) {
            channel.unsafe().closeForcibly();
            claim.close();
            return;
        }
        Connection connection = new Connection(channel, api, this, claim);
        channel.config().setAllocator(allocator);
        if (tls != null) {
            tls.secure(channel);
        }
        HttpDecoderConfig limits = new HttpDecoderConfig()
                .setMaxInitialLineLength(Limits.REQUEST_LINE_BYTES)
                .setMaxHeaderSize(Limits.HEADER_BYTES);
        channel.pipeline().addLast(new HttpRequestDecoder(limits), connection);
        connections.add(connection);
        loop.register(channel);
    }

    private boolean makeRoom() {
        for (Connection connection : connections) {
            if (!connection.isBeingAnswered() || connection.isStalled()) {
                connections.remove(connection);
                connection.abort();
                return true;
            }
        }
        return false;
    }

    Future<?> submit(Task task, Runnable answer) {
        Future<?> submitted = (task.isQuick() ? quickHandlers : handlers).submit(answer);
        if (!sweeping) {
            sweep();
        }
        return submitted;
    }

    /** While requests wait for a handler, takes the handlers back from clients that do not read. */
    private void sweep() {
        sweeping = !handlers.getQueue().isEmpty() || !quickHandlers.getQueue().isEmpty();
        if (sweeping) {
            List.copyOf(connections).stream().filter(Connection::isStalled).forEach(Connection::abort);
            loop.schedule(this::sweep, Limits.CROWDED_WRITE_MILLIS / 4, MILLISECONDS);
        }
    }

    /** The bytes of all request bodies that are held now. */
    long bodyBytes() {
        return connections.stream().mapToLong(Connection::bodyBytes).sum();
    }

    void closed(Connection connection) {
        connections.remove(connection);
        handlers.purge();
        quickHandlers.purge();
    }

    void shutDown() {
        loop.shutdownGracefully(0, 0, SECONDS);
        handlers.shutdownNow();
        quickHandlers.shutdownNow();
    }

    /** Call it once, after {@link #shutDown}. */
    void awaitEnd() throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
        if (loop.isTerminated()) {
            copies.close();
        }
    }

    /** The queue is bounded by the number of connections. */
    private ThreadPoolExecutor pool(int size) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                size, size, IDLE_THREAD_SECONDS, SECONDS, new LinkedBlockingQueue<>(), threads("request"));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    private ThreadFactory threads(String role) {
        return task -> {
            threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
            Thread thread = new AgentThread(role, task);
            threads.add(thread);
            return thread;
        };
    }

    /** Netty's loop ends at an {@code Error}, which would leave every later client waiting. */
    private static final class Loop extends SingleThreadIoEventLoop {
        Loop(ThreadFactory threads) {
            super(null, threads, NioIoHandler.newFactory());
        }

        @Override
        protected void run() {
            do {
                try {
                    super.run();
                    return;
                } catch (OutOfMemoryError full) {
                    Port.pause();
                }
            } while (!isShuttingDown());
        }
    }
}
