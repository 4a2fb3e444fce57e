package dev.heapglass.stores;

import static net.bytebuddy.jar.asm.Opcodes.ACC_FINAL;
import static net.bytebuddy.jar.asm.Opcodes.ACC_PUBLIC;
import static net.bytebuddy.jar.asm.Opcodes.ACC_STATIC;
import static net.bytebuddy.jar.asm.Opcodes.ACC_SUPER;
import static net.bytebuddy.jar.asm.Opcodes.ILOAD;
import static net.bytebuddy.jar.asm.Opcodes.INVOKESTATIC;
import static net.bytebuddy.jar.asm.Opcodes.RETURN;
import static net.bytebuddy.jar.asm.Opcodes.V17;

import dev.heapglass.cards.Site;
import dev.heapglass.jdk.BootLoader;
import dev.heapglass.rewrite.BootHooks;
import java.lang.instrument.Instrumentation;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * The class that rewritten stores call. It only forwards to {@code StoreHook}, but it is in {@code java.lang}: every
 * module reads that, and loaders that pass nothing but {@code java.*} upward, as OSGi's do, find it.
 */
public final class StoreBridge {
    static final String INTERNAL_NAME = "java/lang/HeapglassStores";

    private static final String NAME = "java.lang.HeapglassStores";
    private static final String HOOK = "dev.heapglass.hook.StoreHook";

    private StoreBridge() {}

    /** Defines the hook and the bridge, unless an earlier recording has. */
    public static synchronized void define(Instrumentation instrumentation) {
        BootHooks.define(instrumentation, HOOK);
        Class<?> hook = BootLoader.find(HOOK);
        if (hook != null && BootLoader.find(NAME) == null) {
            instrumentation.redefineModule(
                    Object.class.getModule(), Set.of(hook.getModule()), Map.of(), Map.of(), Set.of(), Map.of());
            BootLoader.define(NAME, classFile());
        }
    }

    /**
     * Whether code in {@code loader} can link to the bridge. This asks the loader what the JVM is about to ask it of the
     * class's superclass, and so is as safe inside a transformer. The JVM remembers a yes.
     */
    static boolean isVisibleTo(@Nullable ClassLoader loader) {
        try {
            return Class.forName(NAME, false, loader).getClassLoader() == null;
        } catch (ClassNotFoundException | LinkageError | RuntimeException hidden) {
            return false;
        }
    }

    static String method(Site.Kind kind) {
        return switch (kind) {
            case PUTFIELD -> "field";
            case PUTSTATIC -> "staticField";
            case AASTORE -> "element";
            case ARRAYCOPY -> "copy";
        };
    }

    static String descriptor(Site.Kind kind) {
        return switch (kind) {
            case PUTFIELD -> "(Ljava/lang/Object;Ljava/lang/Object;II)V";
            case PUTSTATIC -> "(Ljava/lang/Object;II)V";
            case AASTORE -> "(Ljava/lang/Object;ILjava/lang/Object;II)V";
            case ARRAYCOPY -> "(Ljava/lang/Object;IIII)V";
        };
    }

    private static byte[] classFile() {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_PUBLIC | ACC_FINAL | ACC_SUPER, INTERNAL_NAME, null, "java/lang/Object", null);
        for (Site.Kind kind : Site.Kind.values()) {
            MethodVisitor code =
                    writer.visitMethod(ACC_PUBLIC | ACC_STATIC, method(kind), descriptor(kind), null, null);
            code.visitAnnotation("Ljdk/internal/vm/annotation/ForceInline;", true)
                    .visitEnd();
            code.visitCode();
            Type[] parameters = Type.getArgumentTypes(descriptor(kind));
            for (int local = 0; local < parameters.length; local++) {
                code.visitVarInsn(parameters[local].getOpcode(ILOAD), local);
            }
            code.visitMethodInsn(INVOKESTATIC, HOOK.replace('.', '/'), method(kind), descriptor(kind), false);
            code.visitInsn(RETURN);
            code.visitMaxs(parameters.length, parameters.length);
            code.visitEnd();
        }
        return writer.toByteArray();
    }
}
