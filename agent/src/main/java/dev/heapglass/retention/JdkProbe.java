package dev.heapglass.retention;

import dev.heapglass.graph.Probe;
import dev.heapglass.jdk.BufferKind;
import dev.heapglass.jdk.Feature;
import dev.heapglass.jdk.JdkField;
import dev.heapglass.jdk.Raw;
import dev.heapglass.jdk.ReferenceFields;
import dev.heapglass.jdk.ThreadFields;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/** What every graph notes of the JDK's objects. Each reads fields that the class it applies to is known to have. */
public enum JdkProbe implements Probe {
    /** The hash code of each {@code ThreadLocal}, which is unique until 2^32 have been made. */
    THREAD_LOCAL {
        @Override
        public boolean appliesTo(Class<?> type) {
            return Feature.THREAD_LOCALS.isOn() && ThreadLocal.class.isAssignableFrom(type);
        }

        @Override
        public long read(Object object) {
            return Raw.getInt(object, JdkField.THREAD_LOCAL_HASH.offset());
        }
    },

    /** That hash code for the key of each entry in a thread's map. A stale entry has no note. */
    THREAD_LOCAL_ENTRY {
        @Override
        public boolean appliesTo(Class<?> type) {
            return Feature.THREAD_LOCALS.isOn() && type == JdkField.THREAD_LOCAL_VALUE.declarer();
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
            return BufferKind.isDirect(type);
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
    }
}
