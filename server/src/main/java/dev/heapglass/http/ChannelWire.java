package dev.heapglass.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.heapglass.api.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Map;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/** Sends one reply from a handler's thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed channel operation ends in that channel's closing.
final class ChannelWire implements Wire {
    private final Channel channel;
    private final HttpVersion version;
    private final Runnable whenSent;
    private volatile @Nullable ScheduledFuture<?> deadline;

    /** {@code whenSent} runs on the event loop. */
    ChannelWire(Channel channel, HttpVersion version, Runnable whenSent) {
        this.channel = channel;
        this.version = version;
        this.whenSent = whenSent;
    }

    @Override
    public void head(int status, Map<String, String> headers) {
        HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status));
        headers.forEach(head.headers()::set);
        head.headers().set("Connection", "close");
        if (!HttpUtil.isContentLengthSet(head) && !version.equals(HttpVersion.HTTP_1_0)) {
            HttpUtil.setTransferEncodingChunked(head, true);
        }
        channel.write(head);
    }

    @Override
    public void body(byte[] bytes, boolean last) throws IOException {
        ByteBuf buffer = Unpooled.wrappedBuffer(bytes);
        ScheduledFuture<?> timer = channel.eventLoop().schedule(this::abort, Limits.WRITE_SECONDS, SECONDS);
        deadline = timer;
        ChannelFuture written = channel.writeAndFlush(
                        last ? new DefaultLastHttpContent(buffer) : new DefaultHttpContent(buffer))
                .addListener(future -> timer.cancel(false));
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
