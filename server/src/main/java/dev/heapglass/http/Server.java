package dev.heapglass.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.heapglass.api.Api;
import dev.heapglass.api.Task;
import dev.heapglass.base.AgentThread;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import java.nio.channels.ServerSocketChannel;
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
final class Server extends ChannelInboundHandlerAdapter {
    private static final int IDLE_THREAD_SECONDS = 5;

    private final Api api;
    private final @Nullable Tls tls;
    private final ByteBufAllocator allocator = Netty.heapOnly();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final ThreadPoolExecutor handlers = pool(Limits.HANDLERS);
    private final ThreadPoolExecutor quickHandlers = pool(Limits.QUICK_HANDLERS);
    private final EventLoop loop = new SingleThreadIoEventLoop(null, threads("http"), NioIoHandler.newFactory());

    /** Oldest first. */
    private final Set<Connection> connections = new LinkedHashSet<>();

    private boolean sweeping;

    Server(ServerSocketChannel socket, @Nullable Tls tls, Api api) {
        this.api = api;
        this.tls = tls;
        Channel listener = new NioServerSocketChannel(socket);
        listener.pipeline().addLast(this);
        loop.register(listener);
    }

    /** A client has connected. */
    @Override
    public void channelRead(ChannelHandlerContext context, Object accepted) {
        Channel channel = (Channel) accepted;
        if (connections.size() >= Limits.CONNECTIONS && !makeRoom()) {
            channel.unsafe().closeForcibly();
            return;
        }
        Connection connection = new Connection(channel, api, this);
        channel.config().setAllocator(allocator).setOption(ChannelOption.SO_SNDBUF, Limits.SOCKET_BYTES);
        if (tls != null) {
            tls.secure(channel);
        }
        HttpDecoderConfig limits = new HttpDecoderConfig()
                .setMaxInitialLineLength(Limits.REQUEST_LINE_BYTES)
                .setMaxHeaderSize(Limits.HEADER_BYTES);
        channel.pipeline().addLast(new HttpServerCodec(limits), connection);
        connections.add(connection);
        loop.register(channel);
    }

    /** Accepting fails while the host is out of file descriptors; trying again at once would spin. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        context.channel().config().setAutoRead(false);
        loop.schedule(() -> context.channel().config().setAutoRead(true), 1, SECONDS);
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

    void awaitEnd() throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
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
}
