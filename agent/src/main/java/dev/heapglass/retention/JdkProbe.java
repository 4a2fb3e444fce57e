package dev.heapglass.retention;

import dev.heapglass.graph.Probe;
import dev.heapglass.vm.Raw;
import dev.heapglass.vm.ReferenceFields;
import dev.heapglass.vm.ThreadFields;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.MappedByteBuffer;
import java.util.Objects;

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
            return Raw.getInt(object, Offsets.THREAD_LOCAL_HASH);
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
            return Offsets.DIRECT_BUFFER.isAssignableFrom(type);
        }

        @Override
        public long read(Object object) {
            boolean owner =
                    Raw.reference(object, Offsets.CLEANER) != null && Raw.reference(object, Offsets.FILE) == null;
            return owner ? Raw.getInt(object, Offsets.CAPACITY) : NOTHING;
        }
    };

    private static final class Offsets {
        static final Class<?> DIRECT_BUFFER =
                Objects.requireNonNull(Class.forName(Buffer.class.getModule(), "java.nio.DirectByteBuffer"));
        static final long CLEANER = Raw.fieldOffset(DIRECT_BUFFER, "cleaner");
        static final long FILE = Raw.fieldOffset(MappedByteBuffer.class, "fd");
        static final long CAPACITY = Raw.fieldOffset(Buffer.class, "capacity");
        static final long THREAD_LOCAL_HASH = Raw.fieldOffset(ThreadLocal.class, "threadLocalHashCode");
    }
}
