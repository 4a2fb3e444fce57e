package dev.heapglass.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.heapglass.api.Head;
import dev.heapglass.api.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/** Sends one reply from a handler's thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed channel operation ends in that channel's closing.
final class ChannelWire implements Wire {
    private final Channel channel;
    private final boolean takesChunks;
    private final boolean takesBody;
    private final Runnable whenSent;
    private volatile @Nullable ScheduledFuture<?> deadline;

    /** Goes out with the first part of the body. */
    private String head = "";

    private boolean chunked;

    /** {@code whenSent} runs on the event loop. */
    ChannelWire(Channel channel, boolean takesChunks, boolean takesBody, Runnable whenSent) {
        this.channel = channel;
        this.takesChunks = takesChunks;
        this.takesBody = takesBody;
        this.whenSent = whenSent;
    }

    @Override
    public void head(int status, Map<String, String> headers) {
        chunked = takesChunks && !headers.containsKey("Content-Length");
        Map<String, String> all = new LinkedHashMap<>(headers);
        if (chunked) {
            all.put("Transfer-Encoding", "chunked");
        }
        head = Head.of(status, all);
    }

    @Override
    public void body(byte[] bytes, boolean last) throws IOException {
        ByteBuf buffer = frame(bytes, last);
        ScheduledFuture<?> timer = channel.eventLoop().schedule(this::abort, Limits.WRITE_SECONDS, SECONDS);
        deadline = timer;
        ChannelFuture written = channel.writeAndFlush(buffer).addListener(future -> timer.cancel(false));
        try {
            if (last) {
                written.addListener(future -> whenSent.run());
            } else if (!written.await().isSuccess()) {
                throw new IOException("the client has left", written.cause());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the client has left");
        }
    }

    private ByteBuf frame(byte[] bytes, boolean last) {
        String before = head;
        String after = "";
        head = "";
        byte[] body = takesBody ? bytes : new byte[0];
        // An empty chunk would end the body.
        if (chunked && body.length > 0) {
            before += Integer.toHexString(body.length) + "\r\n";
            after = "\r\n";
        }
        if (chunked && takesBody && last) {
            after += "0\r\n\r\n";
        }
        return channel.alloc()
                .heapBuffer(before.length() + body.length + after.length())
                .writeBytes(before.getBytes(ISO_8859_1))
                .writeBytes(body)
                .writeBytes(after.getBytes(ISO_8859_1));
    }

    /** Whether the client has left a chunk unread for longer than a crowded server allows. */
    boolean isStalled() {
        ScheduledFuture<?> timer = deadline;
        return timer != null
                && !timer.isDone()
                && SECONDS.toMillis(Limits.WRITE_SECONDS) - timer.getDelay(MILLISECONDS) > Limits.CROWDED_WRITE_MILLIS;
    }

    @Override
    public void abort() {
        if (channel.isOpen()) {
            channel.close();
        }
    }
}
