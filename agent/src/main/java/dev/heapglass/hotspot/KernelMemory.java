package dev.heapglass.hotspot;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Reads this process's memory through Linux, which answers a bad address with an error where a load would crash. That
 * error, and the lack of Linux, is a {@link VmTables.Mismatch}. A read takes about a microsecond. For one thread.
 */
final class KernelMemory implements VmMemory, AutoCloseable {
    private final RandomAccessFile file;
    private final ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());

    KernelMemory() {
        try {
            file = new RandomAccessFile("/proc/self/mem", "r");
        } catch (IOException e) {
            throw new VmTables.Mismatch("this system cannot check an address before it is read");
        }
    }

    @Override
    public byte getByte(long address) {
        return read(address, Byte.BYTES).get(0);
    }

    @Override
    public int getInt(long address) {
        return read(address, Integer.BYTES).getInt(0);
    }

    @Override
    public long getLong(long address) {
        return read(address, Long.BYTES).getLong(0);
    }

    private ByteBuffer read(long address, int bytes) {
        try {
            file.seek(address);
            file.readFully(word.array(), 0, bytes);
            return word;
        } catch (IOException e) {
            throw new VmTables.Mismatch("libjvm's tables lead to an address that cannot be read");
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
