package dev.heapglass.it;

import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiFunction;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** Copies of heapglass.jar to which this JDK looks like a later one. The product itself has no switch for that. */
final class PatchedJar {
    private PatchedJar() {}

    /** It takes this release for one that it does not know. */
    static Path ofUnknownRelease(Path folder) {
        return patch(
                folder,
                "jdk/Release",
                (method, code) -> !method.equals("isKnown")
                        ? code
                        : new MethodVisitor(Opcodes.ASM9, code) {
                            @Override
                            public void visitInsn(int opcode) {
                                super.visitInsn(opcode == Opcodes.ICONST_1 ? Opcodes.ICONST_0 : opcode);
                            }
                        });
    }

    /** Wherever the class {@code owner} looks up {@code name}, it looks up a name that does not exist. */
    static Path withMissingName(Path folder, String owner, String name) {
        return patch(folder, owner, (method, code) -> new MethodVisitor(Opcodes.ASM9, code) {
            @Override
            public void visitLdcInsn(Object value) {
                super.visitLdcInsn(value.equals(name) ? name + "Gone" : value);
            }
        });
    }

    private static Path patch(Path folder, String className, BiFunction<String, MethodVisitor, MethodVisitor> change) {
        return Jdk.unchecked(() -> {
            Path jar = Files.copy(Jdk.HEAPGLASS_JAR, folder.resolve("patched.jar"));
            try (FileSystem zip = FileSystems.newFileSystem(jar)) {
                Path entry = zip.getPath("dev/heapglass/" + className + ".class");
                ClassWriter writer = new ClassWriter(0);
                new ClassReader(Files.readAllBytes(entry))
                        .accept(
                                new ClassVisitor(Opcodes.ASM9, writer) {
                                    @Override
                                    public MethodVisitor visitMethod(
                                            int access, String name, String type, String signature, String[] thrown) {
                                        return change.apply(
                                                name, super.visitMethod(access, name, type, signature, thrown));
                                    }
                                },
                                0);
                Files.write(entry, writer.toByteArray());
            }
            return jar;
        });
    }
}
