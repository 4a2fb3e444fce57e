package dev.heapglass.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.heapglass.api.Api;
import dev.heapglass.api.Call;
import dev.heapglass.api.Problem;
import dev.heapglass.api.Task;
import dev.heapglass.base.Shortage;
import dev.heapglass.jdk.Admission;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.util.ReferenceCountUtil;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayDeque;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads one request and has it answered. It goes on reading, which is how it learns that the client has left. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed channel operation ends in that channel's closing.
final class Connection extends ChannelInboundHandlerAdapter {
    /** Parsing a body takes a few times its size. */
    private static final int HEAP_PER_BODY_BYTE = 8;

    private final Channel channel;
    private final Api api;
    private final Server server;
    private final Admission.Claim claim;
    private final Queue<InputStream> body = new ArrayDeque<>();
    private long bodyBytes;
    private Call call = new Call("GET", "/", Map.of(), Map.of());
    private HttpVersion version = HttpVersion.HTTP_1_1;
    private @Nullable Task awaitingBody;
    private @Nullable Future<?> answer;
    private @Nullable Future<?> deadline;
    private @Nullable ChannelWire wire;
    private boolean requestRead;
    private boolean answered;

    Connection(Channel channel, Api api, Server server, Admission.Claim claim) {
        this.claim = claim;
        this.channel = channel;
        this.api = api;
        this.server = server;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        setDeadline(Limits.HEAD_SECONDS, this::abort);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        try {
            read((HttpObject) message);
        } finally {
            ReferenceCountUtil.release(message);
        }
    }

    private void read(HttpObject message) {
        requestRead |=
                message instanceof LastHttpContent && message.decoderResult().isSuccess();
        if (answer != null) {
            return;
        }
        try {
            if (message.decoderResult().isFailure()) {
                throw malformed(message.decoderResult().cause());
            } else if (message instanceof HttpRequest request) {
                readHead(request);
            } else if (awaitingBody != null) {
                readBody((HttpContent) message, awaitingBody);
            }
        } catch (Problem problem) {
            refuse(problem);
        }
    }

    private void readHead(HttpRequest request) {
        version = request.protocolVersion();
        call = decode(request);
        Task task = api.resolve(call);
        if (!task.takesBody()) {
            start(task);
            return;
        }
        checkRoomFor(HttpUtil.getContentLength(request, 0L));
        awaitingBody = task;
        setDeadline(
                Limits.BODY_SECONDS,
                () -> refuse(new Problem(408, "the body did not arrive within " + Limits.BODY_SECONDS + " s")));
        if (HttpUtil.is100ContinueExpected(request)) {
            channel.writeAndFlush(
                    channel.alloc().heapBuffer().writeBytes("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1)));
        }
    }

    private void readBody(HttpContent part, Task task) {
        checkRoomFor(part.content().readableBytes());
        // A client that sends a byte at a time must not get a list entry for each at no charge.
        bodyBytes += Math.max(part.content().readableBytes(), 16);
        body.add(new ByteArrayInputStream(ByteBufUtil.getBytes(part.content())));
        if (part instanceof LastHttpContent) {
            start(task);
        }
    }

    private void checkRoomFor(long bytes) {
        if (bytes > Limits.BODY_BYTES - bodyBytes) {
            throw new Problem(413, "the body is larger than " + (Limits.BODY_BYTES >> 20) + " MB: cut it with head");
        }
        long all = server.bodyBytes() + bytes;
        if (all > Limits.BODY_BYTES) {
            throw new Problem(429, "other requests hold the memory for bodies: try again when they are done");
        }

        if (!Admission.ofThisJvm().hasHeapFor(all * HEAP_PER_BODY_BYTE)) {
            throw new Problem(503, "the host's heap is too full for a body of this size: cut it with head");
        }
    }

    private static Call decode(HttpRequest request) {
        Map<String, String> headers = new HashMap<>();
        for (Map.Entry<String, String> header : request.headers()) {
            headers.merge(header.getKey().toLowerCase(Locale.ROOT), header.getValue(), (a, b) -> a + "," + b);
        }
        // Lists of packages and the names of arrays hold semicolons.
        QueryStringDecoder target = new QueryStringDecoder(request.uri(), UTF_8, true, Limits.REQUEST_LINE_BYTES, true);
        try {
            return new Call(request.method().name(), target.path(), target.parameters(), headers);
        } catch (IllegalArgumentException e) {
            throw new Problem(400, "bad escape in the URL: write a percent sign as %25");
        }
    }

    private static Problem malformed(Throwable cause) {
        if (cause instanceof TooLongHttpLineException) {
            return new Problem(414, "the request line is longer than " + Limits.REQUEST_LINE_BYTES + " bytes");
        } else if (cause instanceof TooLongHttpHeaderException) {
            return new Problem(431, "the headers are longer than " + Limits.HEADER_BYTES + " bytes");
        }
        return new Problem(400, "this is not an HTTP/1.1 request");
    }

    private void refuse(Problem problem) {
        body.clear();
        bodyBytes = 0;
        start(Task.refusing(call, problem));
    }

    private void start(Task task) {
        claim.loaded();
        cancel(deadline);
        InputStream content = new SequenceInputStream(draining(body));
        ChannelWire back = newWire();
        answer = server.submit(task, () -> task.run(content, back));
    }

    private ChannelWire newWire() {
        wire = new ChannelWire(
                channel, !version.equals(HttpVersion.HTTP_1_0), !call.method().equals("HEAD"), this::replySent);
        return wire;
    }

    /** Lets go of each part once it is read, so that a walk does not count the request that asked for it. */
    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
    private static Enumeration<InputStream> draining(Queue<InputStream> parts) {
        return new Enumeration<>() {
            @Override
            public boolean hasMoreElements() {
                return !parts.isEmpty();
            }

            @Override
            public InputStream nextElement() {
                return parts.remove();
            }
        };
    }

    private void replySent() {
        answered = true;
        if (requestRead) {
            abort();
        } else {
            setDeadline(Limits.LINGER_SECONDS, this::abort);
        }
    }

    private void setDeadline(int seconds, Runnable action) {
        cancel(deadline);
        deadline = channel.eventLoop().schedule(action, seconds, SECONDS);
    }

    boolean isBeingAnswered() {
        return answer != null && !answered;
    }

    boolean isStalled() {
        return wire != null && wire.isStalled();
    }

    long bodyBytes() {
        return bodyBytes;
    }

    void abort() {
        channel.close();
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext context) {
        cancel(deadline);
        if (answer != null) {
            answer.cancel(true);
        }
        server.closed(this);
        claim.close();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        Shortage shortage = Shortage.behind(failure);
        if (shortage == null || answer != null) {
            abort();
            return;
        }
        // On this thread, since a thread may be what the host lacks. A reply of one line never blocks.
        body.clear();
        answer = channel.newSucceededFuture();
        Task.refusing(call, new Problem(503, shortage.message())).run(InputStream.nullInputStream(), newWire());
    }

    private static void cancel(@Nullable Future<?> timer) {
        if (timer != null) {
            timer.cancel(false);
        }
    }
}
