package dev.heapglass.http;

import dev.heapglass.api.Api;
import dev.heapglass.base.AgentThread;
import dev.heapglass.base.Refusal;
import dev.heapglass.base.Shortage;
import dev.heapglass.jdk.Admission;
import dev.heapglass.jdk.Admission.Cost;
import dev.heapglass.jdk.SocketClasses;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The listening socket, and the thread that accepts its clients for as long as the agent runs. It hands a client to Netty
 * if the host has room, and turns it away otherwise. Netty is loaded for the first one, so that a host nobody asks does not
 * pay for it.
 */
public final class Port implements AutoCloseable {
    private static final long PAUSE_MILLIS = 1000;

    private final ServerSocketChannel socket;
    private final Selector selector;
    private final @Nullable Tls tls;
    private final String url;
    private @Nullable Thread acceptor;

    /** Belongs to the acceptor while that runs. */
    private @Nullable Server server;

    private @Nullable Shortage lastPrinted;

    private Port(ServerSocketChannel socket, InetSocketAddress address, @Nullable Tls tls) throws IOException {
        this.socket = socket.bind(address, Limits.BACKLOG);
        this.tls = tls;
        String host = address.getAddress().getHostAddress();
        this.url = (tls == null ? "http://" : "https://") + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + ((InetSocketAddress) socket.getLocalAddress()).getPort();
        this.selector = Selector.open();
        socket.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        SocketClasses.load();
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
        TurnedAway turnedAway = new TurnedAway(selector);
        acceptor = new AgentThread("port", new Runnable() {
            @Override
            public void run() {
                acceptUntilClosed(api, turnedAway);
            }
        });
        acceptor.start();
    }

    private void acceptUntilClosed(Supplier<Api> api, TurnedAway turnedAway) {
        try (turnedAway) {
            while (selector.isOpen()) {
                try {
                    selector.select(turnedAway.attend() ? PAUSE_MILLIS : 0);
                    selector.selectedKeys().clear();
                    // A host that interrupts every thread must not make this one spin.
                    Thread.interrupted();
                    SocketChannel client = socket.accept();
                    if (client != null) {
                        receive(client, api, turnedAway);
                    }
                } catch (IOException | RuntimeException | Error failure) {
                    // The host is out of file descriptors or of heap, or the port is closed.
                    if (selector.isOpen()) {
                        pause();
                    }
                }
            }
        } catch (IOException e) {
            System.err.println("heapglass: cannot close a connection: " + e.getMessage());
        } finally {
            if (server != null) {
                server.shutDown();
            }
        }
    }

    /** After a failure for want of a resource, trying again at once would spin, or run one full GC after another. */
    static void pause() {
        Thread.interrupted();
        LockSupport.parkNanos(PAUSE_MILLIS * 1_000_000);
    }

    private void receive(SocketChannel client, Supplier<Api> api, TurnedAway turnedAway) throws IOException {
        boolean taken = false;
        try {
            Shortage shortage = handOver(client, api);
            if (shortage != null) {
                turnedAway.add(client, shortage);
            }
            taken = true;
            if (tls != null && shortage != null && shortage != lastPrinted) {
                // There is no room for a handshake either, so the client cannot read the reply.
                System.err.println("heapglass: refused a connection: " + shortage.message());
            }
            lastPrinted = shortage;
        } catch (RuntimeException | LinkageError failure) {
            System.err.println("heapglass: cannot serve a connection: " + failure);
        } finally {
            if (!taken) {
                client.close();
            }
        }
    }

    /** Returns what the host lacks, or null if Netty has the client. */
    private @Nullable Shortage handOver(SocketChannel client, Supplier<Api> api) throws IOException {
        Admission.Claim claim = null;
        try {
            claim = Admission.ofThisJvm().claim(url, tls == null ? Cost.CONNECTION : Cost.TLS_CONNECTION);
            if (server == null) {
                Netty.configure();
                server = new Server(tls, api.get());
            }
            server.adopt(client, claim);
            claim = null;
            return null;
        } catch (RuntimeException | Error failure) {
            Shortage shortage = Shortage.behind(failure);
            if (shortage == null) {
                throw failure;
            }
            return shortage;
        } finally {
            if (claim != null) {
                claim.close();
            }
        }
    }

    /** Closes the socket and tells the threads to end, without waiting for them. */
    public void shutDown() {
        try {
            selector.close();
            socket.close();
        } catch (IOException e) {
            System.err.println("heapglass: cannot close " + url + ": " + e.getMessage());
        }
    }

    /** Closes the socket and every connection, and waits for the threads to end. */
    @Override
    public synchronized void close() {
        shutDown();
        try {
            if (acceptor != null) {
                acceptor.join();
            }
            if (server != null) {
                server.awaitEnd();
                server = null;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
