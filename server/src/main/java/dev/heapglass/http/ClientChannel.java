package dev.heapglass.http;

import dev.heapglass.jdk.SocketBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelFuture;
import io.netty.channel.DefaultChannelConfig;
import io.netty.channel.FileRegion;
import io.netty.channel.nio.AbstractNioByteChannel;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** An accepted socket as a Netty channel. Netty's own would take direct memory, so this one copies through ours. */
final class ClientChannel extends AbstractNioByteChannel {
    private final ChannelConfig config = new DefaultChannelConfig(this);
    private final SocketChannel socket;
    private final SocketBuffer copies;

    /** {@code copies} belongs to the event loop. */
    ClientChannel(SocketChannel socket, SocketBuffer copies) {
        super(null, socket);
        this.socket = socket;
        this.copies = copies;
    }

    @Override
    protected int doReadBytes(ByteBuf into) throws IOException {
        ByteBuffer copy = copies.cleared();
        copy.limit(Math.min(copy.capacity(), into.writableBytes()));
        int read = socket.read(copy);
        into.writeBytes(copy.flip());
        return read;
    }

    @Override
    protected int doWriteBytes(ByteBuf from) throws IOException {
        ByteBuffer copy = copies.cleared();
        copy.limit(Math.min(copy.capacity(), from.readableBytes()));
        from.getBytes(from.readerIndex(), copy);
        int written = socket.write(copy.flip());
        from.skipBytes(written);
        return written;
    }

    @Override
    public ChannelConfig config() {
        return config;
    }

    @Override
    public boolean isActive() {
        return socket.isOpen();
    }

    @Override
    protected void doClose() throws Exception {
        super.doClose();
        socket.close();
    }

    @Override
    protected void doDisconnect() throws Exception {
        doClose();
    }

    @Override
    protected ChannelFuture shutdownInput() {
        return close();
    }

    // A server that sends no files and names no peers needs none of the rest.

    @Override
    protected @Nullable SocketAddress localAddress0() {
        return null;
    }

    @Override
    protected @Nullable SocketAddress remoteAddress0() {
        return null;
    }

    @Override
    protected long doWriteFileRegion(FileRegion region) {
        throw new UnsupportedOperationException();
    }

    @Override
    protected void doBind(SocketAddress local) {
        throw new UnsupportedOperationException();
    }

    @Override
    protected boolean doConnect(SocketAddress remote, SocketAddress local) {
        throw new UnsupportedOperationException();
    }

    @Override
    protected void doFinishConnect() {
        throw new UnsupportedOperationException();
    }
}
