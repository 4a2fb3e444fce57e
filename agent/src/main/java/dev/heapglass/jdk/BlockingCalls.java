package dev.heapglass.jdk;

import dev.heapglass.base.AgentClasses;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Chooses the methods in which threads block, and hands them to {@link BlockingProbes}. */
public final class BlockingCalls {
    /** On JDK 17 these are native, so their callers are rewritten instead. */
    private static final Set<String> NATIVE_ON_17 = Set.of("sleep", "wait");

    private static final String MILLIS_DESCRIPTOR = "(J)V";
    private static final int NAME_AND_TYPE_TAG = 12;
    private static final Set<String> EVERY_METHOD = Set.of("*");

    /** Naming the methods lets ASM copy the others unparsed, which matters while it is still interpreted. */
    private static final Map<String, Set<String>> JDK_METHODS = Map.ofEntries(
            Map.entry("java/lang/Object", Set.of("wait")),
            Map.entry("java/lang/Thread", Set.of("sleep", "sleepNanos", "join", "exit")),
            Map.entry("java/lang/VirtualThread", Set.of("parkOnCarrierThread")),
            Map.entry("java/util/concurrent/locks/LockSupport", Set.of("park", "parkNanos", "parkUntil")),
            Map.entry("java/util/concurrent/ForkJoinPool", Set.of("awaitWork")),
            Map.entry("java/util/concurrent/DelayScheduler", Set.of("loop")),
            Map.entry("java/io/FileInputStream", Set.of("read")),
            Map.entry("sun/nio/ch/NioSocketImpl", Set.of("read", "accept", "connect")),
            Map.entry("java/nio/channels/spi/AbstractInterruptibleChannel", Set.of("begin", "end")),
            Map.entry("java/nio/channels/spi/AbstractSelector", Set.of("begin", "end")));

    /** The other callers of the native methods in java.base 17: searching its loaded classes would slow start-up. */
    private static final Set<String> JDK_CALLERS = Set.of(
            "java/lang/ref/ReferenceQueue",
            "java/lang/Process",
            "java/util/TimerThread",
            "java/io/PipedInputStream",
            "java/io/PipedReader");

    private final boolean relay = Release.SLEEP_IS_NATIVE;

    /** The loaded classes that {@link #rewrite} may change. */
    public List<Class<?>> loadedTargets(Instrumentation instrumentation) {
        List<Class<?>> targets = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            ClassLoader loader = type.getClassLoader();
            if (loader == null) {
                String name = type.getName().replace('.', '/');
                if (JDK_METHODS.containsKey(name) || (relay && JDK_CALLERS.contains(name))) {
                    targets.add(type);
                }
            } else if (relay
                    && !AgentClasses.isOurLoader(loader)
                    && instrumentation.isModifiableClass(type)
                    && ConstantPools.mentionsMethod(type, NATIVE_ON_17, MILLIS_DESCRIPTOR)) {
                targets.add(type);
            }
        }
        return targets;
    }

    /** The new class file, or null to leave the class alone. */
    public byte @Nullable [] rewrite(@Nullable ClassLoader loader, String name, byte[] classFile) {
        Set<String> methods = loader == null ? JDK_METHODS.get(name) : null;
        if (methods == null && !relay) {
            return null;
        }
        ClassReader reader = new ClassReader(classFile);
        if (methods == null && !mentionsNativeCall(reader)) {
            return null;
        }
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new Methods(writer, name, methods == null ? EVERY_METHOD : methods, relay), 0);
        return writer.toByteArray();
    }

    private static boolean mentionsNativeCall(ClassReader reader) {
        char[] buffer = new char[reader.getMaxStringLength()];
        for (int i = 1; i < reader.getItemCount(); i++) {
            int item = reader.getItem(i);
            if (item != 0
                    && reader.readByte(item - 1) == NAME_AND_TYPE_TAG
                    && reader.readUnsignedShort(reader.getItem(reader.readUnsignedShort(item + 2)))
                            == MILLIS_DESCRIPTOR.length()
                    && isNativeOn17(reader.readUTF8(item, buffer), reader.readUTF8(item + 2, buffer))) {
                return true;
            }
        }
        return false;
    }

    /** Whatever the owner: a subclass of Thread calls {@code sleep} by its own name, and a false match does no harm. */
    static boolean isNativeOn17(String name, String descriptor) {
        return descriptor.equals(MILLIS_DESCRIPTOR) && NATIVE_ON_17.contains(name);
    }

    private static final class Methods extends ClassVisitor {
        private final String owner;
        private final Set<String> names;
        private final boolean relay;

        Methods(ClassWriter writer, String owner, Set<String> names, boolean relay) {
            super(Opcodes.ASM9, writer);
            this.owner = owner;
            this.names = names;
            this.relay = relay;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, @Nullable String signature, String @Nullable [] thrown) {
            MethodVisitor method = super.visitMethod(access, name, descriptor, signature, thrown);
            return names.contains(name) || names.equals(EVERY_METHOD)
                    ? new BlockingProbes(method, owner, name, descriptor, relay)
                    : method;
        }
    }
}
