package dev.heapglass.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heapglass.api.Head;
import dev.heapglass.base.Shortage;
import dev.heapglass.jdk.SocketBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The clients for whom the host has no room. Each gets a 503 from bytes that were made at start-up, without Netty. The
 * reply holds no figure, since the token is not checked. For the port's thread.
 */
final class TurnedAway implements AutoCloseable {
    private static final int CLIENTS = 32;
    private static final byte[] JSON = "json".getBytes(ISO_8859_1);

    private final Selector selector;
    private final Map<Shortage, byte[]> asText = new EnumMap<>(Shortage.class);
    private final Map<Shortage, byte[]> asJson = new EnumMap<>(Shortage.class);
    private final SocketBuffer buffer = new SocketBuffer(Limits.REQUEST_LINE_BYTES);

    /** A ring, in which a new client takes the place of the oldest. */
    private final @Nullable SelectionKey[] clients = new SelectionKey[CLIENTS];

    private final long[] deadlineNanos = new long[CLIENTS];
    private int next;

    TurnedAway(Selector selector) {
        this.selector = selector;
        for (Shortage shortage : Shortage.values()) {
            String message = shortage.message();
            asText.put(shortage, reply("text/plain; charset=utf-8", "error: " + message));
            asJson.put(
                    shortage,
                    reply(
                            "application/problem+json",
                            "{\"type\":\"about:blank\",\"title\":\"Service Unavailable\",\"status\":503,\"detail\":\""
                                    + message + "\"}"));
        }
    }

    private static byte[] reply(String type, String line) {
        Map<String, String> headers =
                Map.of("Content-Type", type, "Content-Length", Integer.toString(line.length() + 1));
        return (Head.of(503, headers) + line + "\n").getBytes(ISO_8859_1);
    }

    void add(SocketChannel client, Shortage shortage) throws IOException {
        drop(next);
        clients[next] = client.configureBlocking(false).register(selector, SelectionKey.OP_READ, shortage);
        deadlineNanos[next] = System.nanoTime() + Limits.HEAD_SECONDS * 1_000_000_000L;
        next = (next + 1) % CLIENTS;
    }

    /** Answers those that have spoken, and drops those that are done or late. Returns whether any are left. */
    boolean attend() throws IOException {
        boolean any = false;
        for (int i = 0; i < CLIENTS; i++) {
            SelectionKey client = clients[i];
            if (client != null && System.nanoTime() - deadlineNanos[i] < 0 && staysAfterReading(client)) {
                any = true;
            } else {
                drop(i);
            }
        }
        return any;
    }

    /** Reads on after the reply, because closing on unread input would reset the connection. */
    private boolean staysAfterReading(SelectionKey key) {
        SocketChannel client = (SocketChannel) key.channel();
        try {
            ByteBuffer request = buffer.cleared();
            int read = client.read(request);
            if (read > 0 && key.attach(null) instanceof Shortage shortage) {
                byte[] reply = (mentionsJson(request.flip()) ? asJson : asText).get(shortage);
                client.write(buffer.cleared().put(reply).flip());
                client.shutdownOutput();
            }
            return read >= 0;
        } catch (IOException left) {
            return false;
        }
    }

    /** Finds {@code format=json} and every {@code Accept} for JSON without parsing. */
    private static boolean mentionsJson(ByteBuffer request) {
        int matched = 0;
        while (matched < JSON.length && request.hasRemaining()) {
            byte b = request.get();
            matched = b == JSON[matched] ? matched + 1 : b == JSON[0] ? 1 : 0;
        }
        return matched == JSON.length;
    }

    private void drop(int index) throws IOException {
        SelectionKey client = clients[index];
        clients[index] = null;
        if (client != null) {
            client.channel().close();
        }
    }

    @Override
    public void close() throws IOException {
        buffer.close();
        for (int i = 0; i < CLIENTS; i++) {
            drop(i);
        }
    }
}
