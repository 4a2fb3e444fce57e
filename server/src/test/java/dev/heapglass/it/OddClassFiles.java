package dev.heapglass.it;

import static net.bytebuddy.jar.asm.Opcodes.ACC_PUBLIC;
import static net.bytebuddy.jar.asm.Opcodes.ACC_STATIC;
import static net.bytebuddy.jar.asm.Opcodes.ACONST_NULL;
import static net.bytebuddy.jar.asm.Opcodes.ALOAD;
import static net.bytebuddy.jar.asm.Opcodes.ARETURN;
import static net.bytebuddy.jar.asm.Opcodes.ASTORE;
import static net.bytebuddy.jar.asm.Opcodes.DUP;
import static net.bytebuddy.jar.asm.Opcodes.GETFIELD;
import static net.bytebuddy.jar.asm.Opcodes.GETSTATIC;
import static net.bytebuddy.jar.asm.Opcodes.GOTO;
import static net.bytebuddy.jar.asm.Opcodes.ICONST_0;
import static net.bytebuddy.jar.asm.Opcodes.IFEQ;
import static net.bytebuddy.jar.asm.Opcodes.INVOKESPECIAL;
import static net.bytebuddy.jar.asm.Opcodes.INVOKESTATIC;
import static net.bytebuddy.jar.asm.Opcodes.JSR;
import static net.bytebuddy.jar.asm.Opcodes.NEW;
import static net.bytebuddy.jar.asm.Opcodes.PUTFIELD;
import static net.bytebuddy.jar.asm.Opcodes.PUTSTATIC;
import static net.bytebuddy.jar.asm.Opcodes.RET;
import static net.bytebuddy.jar.asm.Opcodes.RETURN;
import static net.bytebuddy.jar.asm.Opcodes.V17;
import static net.bytebuddy.jar.asm.Opcodes.V1_1;
import static net.bytebuddy.jar.asm.Opcodes.V1_5;
import static net.bytebuddy.jar.asm.Opcodes.V_PREVIEW;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;

/** Class files in the package {@code odd} that javac 17 does not write. Each has a {@code run} that stores "ok" and returns it. */
final class OddClassFiles {
    private static final String OBJECT = "java/lang/Object";
    private static final String REFERENCE = "Ljava/lang/Object;";

    private final String name;
    private final ClassWriter writer;

    private OddClassFiles(String name, int version) {
        this.name = "odd/" + name;
        writer = new ClassWriter((version & 0xFFFF) > V1_5 ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
        writer.visit(version, ACC_PUBLIC, this.name, null, OBJECT, null);
        writer.visitField(ACC_STATIC, "shared", REFERENCE, null, null);
        writer.visitField(0, "own", REFERENCE, null, null);
    }

    static void writeTo(Path directory) throws IOException {
        Files.createDirectories(directory.resolve("odd"));
        new OddClassFiles("Subroutine", V1_1).subroutine().save(directory);
        new OddClassFiles("Preview", (Jdk.VERSION + 44) | V_PREVIEW).plain().save(directory);
        new OddClassFiles("Huge", V17).huge().save(directory);
        new OddClassFiles("Prologue", V17).prologue().save(directory);
        new OddClassFiles("OldPrologue", V1_5).prologue().save(directory);
        new OddClassFiles("Backward", V17).backward().save(directory);
    }

    private OddClassFiles plain() {
        return run(code -> {
            storeShared(code);
            code.visitFieldInsn(GETSTATIC, name, "shared", REFERENCE);
            code.visitInsn(ARETURN);
        });
    }

    private OddClassFiles subroutine() {
        return run(code -> {
            Label subroutine = new Label();
            code.visitJumpInsn(JSR, subroutine);
            code.visitFieldInsn(GETSTATIC, name, "shared", REFERENCE);
            code.visitInsn(ARETURN);
            code.visitLabel(subroutine);
            code.visitVarInsn(ASTORE, 0);
            storeShared(code);
            code.visitVarInsn(RET, 0);
        });
    }

    /** {@code run} has one store of its own, and calls a method of 65,533 bytes. */
    private OddClassFiles huge() {
        method(ACC_STATIC, "big", "()V", code -> {
            for (int i = 0; i < 16_383; i++) {
                code.visitInsn(ACONST_NULL);
                code.visitFieldInsn(PUTSTATIC, name, "shared", REFERENCE);
            }
            code.visitInsn(RETURN);
        });
        return run(code -> {
            code.visitMethodInsn(INVOKESTATIC, name, "big", "()V", false);
            storeShared(code);
            code.visitFieldInsn(GETSTATIC, name, "shared", REFERENCE);
            code.visitInsn(ARETURN);
        });
    }

    /** As Java 25 allows: branches, another object's construction and a store, all before one of two calls of super(). */
    private OddClassFiles prologue() {
        return constructor(code -> {
            Label second = new Label();
            code.visitInsn(ICONST_0);
            code.visitJumpInsn(IFEQ, second);
            callSuper(code);
            code.visitLabel(second);
            code.visitTypeInsn(NEW, OBJECT);
            code.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
            storeOwn(code);
            callSuper(code);
        });
    }

    /** The store comes after super() in the file, and before it in time. */
    private OddClassFiles backward() {
        return constructor(code -> {
            Label store = new Label();
            Label last = new Label();
            Label first = new Label();
            code.visitJumpInsn(GOTO, first);
            code.visitLabel(last);
            callSuper(code);
            code.visitLabel(store);
            storeOwn(code);
            code.visitJumpInsn(GOTO, last);
            code.visitLabel(first);
            code.visitJumpInsn(GOTO, store);
        });
    }

    private OddClassFiles constructor(Consumer<MethodVisitor> body) {
        method(0, "<init>", "()V", body);
        return run(code -> {
            code.visitTypeInsn(NEW, name);
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, name, "<init>", "()V", false);
            code.visitFieldInsn(GETFIELD, name, "own", REFERENCE);
            code.visitInsn(ARETURN);
        });
    }

    private static void callSuper(MethodVisitor code) {
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
        code.visitInsn(RETURN);
    }

    private void storeOwn(MethodVisitor code) {
        code.visitVarInsn(ALOAD, 0);
        code.visitLdcInsn("ok");
        code.visitFieldInsn(PUTFIELD, name, "own", REFERENCE);
    }

    private void storeShared(MethodVisitor code) {
        code.visitLdcInsn("ok");
        code.visitFieldInsn(PUTSTATIC, name, "shared", REFERENCE);
    }

    private OddClassFiles run(Consumer<MethodVisitor> body) {
        method(ACC_PUBLIC | ACC_STATIC, "run", "()" + REFERENCE, body);
        return this;
    }

    private void method(int access, String method, String descriptor, Consumer<MethodVisitor> body) {
        MethodVisitor code = writer.visitMethod(access, method, descriptor, null, null);
        body.accept(code);
        code.visitMaxs(0, 0);
    }

    private void save(Path directory) throws IOException {
        Files.write(directory.resolve(name + ".class"), writer.toByteArray());
    }
}
