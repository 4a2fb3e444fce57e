package sample.leak;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Direct buffers of uploads that never finish. Each is a few bytes of heap and a great many off it. */
final class Uploads implements Leak {
    private static final int BUFFER_BYTES = 256 << 10;
    private static final int HEADER_BYTES = 512;

    private final List<Upload> unfinished = new ArrayList<>();

    /** Two slices of one buffer. */
    private record Upload(ByteBuffer header, ByteBuffer body) {}

    @Override
    public int grow() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
        unfinished.add(
                new Upload(buffer.slice(0, HEADER_BYTES), buffer.slice(HEADER_BYTES, BUFFER_BYTES - HEADER_BYTES)));
        return BUFFER_BYTES;
    }

    @Override
    public void release() {
        unfinished.clear();
    }
}
