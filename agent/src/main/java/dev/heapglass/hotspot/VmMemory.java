package dev.heapglass.hotspot;

import static dev.heapglass.jdk.Raw.UNSAFE;

/** Reads this process's memory outside the heap. */
interface VmMemory {
    /** Plain loads: a bad address crashes the host. */
    VmMemory DIRECT = new VmMemory() {
        @Override
        public byte getByte(long address) {
            return UNSAFE.getByte(address);
        }

        @Override
        public int getInt(long address) {
            return UNSAFE.getInt(address);
        }

        @Override
        public long getLong(long address) {
            return UNSAFE.getLong(address);
        }
    };

    byte getByte(long address);

    int getInt(long address);

    long getLong(long address);
}
