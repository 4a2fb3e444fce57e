package dev.heapglass.retention;

import dev.heapglass.graph.Probe;
import dev.heapglass.vm.BufferKind;
import dev.heapglass.vm.Raw;
import dev.heapglass.vm.ReferenceFields;
import dev.heapglass.vm.ThreadFields;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/** What every graph notes of the JDK's objects. Each reads fields that the class it applies to is known to have. */
public enum JdkProbe implements Probe {
    /** The hash code of each {@code ThreadLocal}, which is unique until 2^32 have been made. */
    THREAD_LOCAL {
        @Override
        public boolean appliesTo(Class<?> type) {
            return ThreadLocal.class.isAssignableFrom(type);
        }

        @Override
        public long read(Object object) {
            return Raw.getInt(object, THREAD_LOCAL_HASH);
        }
    },

    /** That hash code for the key of each entry in a thread's map. A stale entry has no note. */
    THREAD_LOCAL_ENTRY {
        @Override
        public boolean appliesTo(Class<?> type) {
            return type.getClassLoader() == null && type.getName().equals(Role.THREAD_LOCAL_ENTRY);
        }

        @Override
        public long read(Object object) {
            Object key = ReferenceFields.referent((Reference<?>) object);
            return key instanceof ThreadLocal ? THREAD_LOCAL.read(key) : NOTHING;
        }
    },

    /** The id of each platform thread, since names repeat. */
    THREAD_ID {
        @Override
        public boolean appliesTo(Class<?> type) {
            return Thread.class.isAssignableFrom(type);
        }

        @Override
        public long read(Object object) {
            return ThreadFields.isVirtual((Thread) object) ? NOTHING : ThreadFields.id((Thread) object);
        }
    },

    /** The capacity of each buffer that owns direct memory. Slices, views and mapped files have no note. */
    DIRECT_BYTES {
        @Override
        public boolean appliesTo(Class<?> type) {
            return BufferKind.TYPE.isAssignableFrom(type);
        }

        @Override
        public long read(Object object) {
            return BufferKind.ALLOCATED.capacityOr((ByteBuffer) object, NOTHING);
        }
    },

    /** The capacity of each buffer that maps a file. */
    MAPPED_BYTES {
        @Override
        public boolean appliesTo(Class<?> type) {
            return DIRECT_BYTES.appliesTo(type);
        }

        @Override
        public long read(Object object) {
            return BufferKind.MAPPED.capacityOr((ByteBuffer) object, NOTHING);
        }
    },

    /** The capacity of each buffer that wraps memory from elsewhere. */
    WRAPPED_BYTES {
        @Override
        public boolean appliesTo(Class<?> type) {
            return DIRECT_BYTES.appliesTo(type);
        }

        @Override
        public long read(Object object) {
            return BufferKind.WRAPPED.capacityOr((ByteBuffer) object, NOTHING);
        }
    };

    private static final long THREAD_LOCAL_HASH = Raw.fieldOffset(ThreadLocal.class, "threadLocalHashCode");
}
