package dev.heapglass.stores;

import dev.heapglass.cards.Site;
import dev.heapglass.cards.Sites;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.function.BiConsumer;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodTooLargeException;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** Rewrites the reference stores of one class file. It adds no field or method, and loads no class. */
final class StoreRewriter extends ClassVisitor {
    private final Sites sites;
    private final Map<String, Integer> methods;
    private final @Nullable WeakReference<ClassLoader> loader;
    private final String internalName;
    private final String className;
    private @Nullable String file;

    private StoreRewriter(
            ClassWriter writer,
            Sites sites,
            Map<String, Integer> methods,
            @Nullable ClassLoader loader,
            String internalName) {
        super(OpenedClassReader.ASM_API, writer);
        this.sites = sites;
        this.methods = methods;
        this.loader = loader == null ? null : new WeakReference<>(loader);
        this.internalName = internalName;
        this.className = internalName.replace('/', '.');
    }

    /**
     * The new class file, or null if there is nothing to change.
     *
     * @param skipped is told the name of each method that is left alone, and why
     */
    static byte @Nullable [] rewrite(
            @Nullable ClassLoader loader, byte[] classFile, Sites sites, BiConsumer<String, String> skipped) {
        ClassReader reader = new ClassReader(classFile);
        Map<String, Integer> methods = StoreSurvey.storingMethods(reader, sites);
        while (!methods.isEmpty()) {
            ClassWriter writer = new ClassWriter(reader, 0);
            StoreRewriter rewriter = new StoreRewriter(writer, sites, methods, loader, reader.getClassName());
            reader.accept(rewriter, 0);
            try {
                return writer.toByteArray();
            } catch (MethodTooLargeException e) {
                if (methods.remove(e.getMethodName() + e.getDescriptor()) == null) {
                    throw e;
                }
                skipped.accept(rewriter.className + "." + e.getMethodName(), "the method would outgrow 64 KB");
            }
        }
        return null;
    }

    @Override
    public void visitSource(@Nullable String source, @Nullable String debug) {
        super.visitSource(source, debug);
        file = source;
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, exceptions);
        Integer maxLocals = methods.get(name + descriptor);
        if (maxLocals == null) {
            return writer;
        }
        return new StoreInstructions(
                new ConstructorState(writer, name.equals("<init>")),
                sites,
                new Site.Method(loader, className, file, name),
                internalName,
                maxLocals);
    }
}
