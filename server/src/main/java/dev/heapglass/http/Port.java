package dev.heapglass.http;

import dev.heapglass.api.Api;
import dev.heapglass.base.AgentThread;
import dev.heapglass.base.Refusal;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The listening socket. Netty is loaded when the first client connects, so that a host nobody asks does not pay for it. */
public final class Port implements AutoCloseable {
    private final ServerSocketChannel socket;
    private final Selector firstClient;
    private final @Nullable Tls tls;
    private final String url;
    private @Nullable Thread waiter;
    private @Nullable Server server;

    private Port(ServerSocketChannel socket, InetSocketAddress address, @Nullable Tls tls) throws IOException {
        this.socket = socket.bind(address, Limits.BACKLOG);
        this.tls = tls;
        String host = address.getAddress().getHostAddress();
        this.url = (tls == null ? "http://" : "https://") + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + ((InetSocketAddress) socket.getLocalAddress()).getPort();
        this.firstClient = Selector.open();
        socket.configureBlocking(false).register(firstClient, SelectionKey.OP_ACCEPT);
    }

    /** Throws a {@link Refusal} if the address cannot be had. */
    public static Port bind(InetSocketAddress address, @Nullable Tls tls) {
        try {
            ServerSocketChannel socket = address.getAddress() instanceof Inet4Address
                    ? ServerSocketChannel.open(StandardProtocolFamily.INET)
                    : ServerSocketChannel.open();
            try {
                return new Port(socket, address, tls);
            } catch (IOException | RuntimeException e) {
                socket.close();
                throw e;
            }
        } catch (IOException e) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "cannot listen on " + address.getHostString() + ":" + address.getPort() + " (" + e.getMessage()
                            + "): choose another host or port, or port=0 for a free one");
        }
    }

    public String url() {
        return url;
    }

    /** Returns at once. {@code api} is asked when the first client connects. */
    public synchronized void serve(Supplier<Api> api) {
        waiter = new AgentThread("port", new Runnable() {
            @Override
            public void run() {
                handOver(api);
            }
        });
        waiter.start();
    }

    private void handOver(Supplier<Api> api) {
        try {
            while (firstClient.select() == 0) {
                // A host that interrupts every thread must not make this one spin.
                Thread.interrupted();
            }
            firstClient.close();
            Netty.configure();
            Server started = new Server(socket, tls, api.get());
            synchronized (this) {
                server = started;
            }
        } catch (ClosedSelectorException | ClosedChannelException e) {
            // Stopped before any client came.
        } catch (IOException | RuntimeException | Error failure) {
            if (socket.isOpen()) {
                System.err.println("heapglass: stopped listening: " + failure);
                shutDown();
            }
        }
    }

    /** Closes the socket and tells the threads to end, without waiting for them. */
    public synchronized void shutDown() {
        if (server != null) {
            server.shutDown();
            return;
        }
        try {
            firstClient.close();
            socket.close();
        } catch (IOException e) {
            System.err.println("heapglass: cannot close " + url + ": " + e.getMessage());
        }
    }

    /** Closes the socket and every connection, and waits for the threads to end. */
    @Override
    public void close() {
        shutDown();
        try {
            if (waiter != null) {
                waiter.join();
            }
            if (server != null) {
                server.shutDown();
                server.awaitEnd();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
