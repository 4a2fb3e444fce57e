package dev.heapglass.build;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * The build's last step, and no part of the jar: removes Netty's debugging tables and the methods that nothing can call.
 * The host pays Metaspace for every method of a loaded class, and verifying a method loads the classes that it mentions.
 */
public final class TrimNetty {
    private static final String NETTY = "dev/heapglass/lib/netty/";
    private static final String CLASS = ".class";

    private TrimNetty() {}

    /** Rewrites the jar that the one argument names. */
    public static void main(String[] arguments) throws IOException {
        Path jar = Path.of(arguments[0]);
        Map<String, byte[]> files = read(jar);
        Map<String, ClassSummary> classes = new HashMap<>();
        files.forEach((name, bytes) -> {
            if (name.endsWith(CLASS)) {
                classes.put(name.substring(0, name.length() - CLASS.length()), new ClassSummary(bytes));
            }
        });
        ReachableMethods reachable = new ReachableMethods(classes, name -> !name.startsWith(NETTY));
        files.replaceAll(
                (name, bytes) -> name.startsWith(NETTY) && name.endsWith(CLASS) ? trim(bytes, reachable) : bytes);
        write(jar, files);
    }

    private static byte[] trim(byte[] classFile, ReachableMethods reachable) {
        ClassReader reader = new ClassReader(classFile);
        ClassWriter writer = new ClassWriter(0);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public @Nullable MethodVisitor visitMethod(
                            int access, String name, String type, String generic, String[] thrown) {
                        return reachable.contains(new Member(reader.getClassName(), name + type))
                                ? new WithoutAnnotations(super.visitMethod(access, name, type, null, null))
                                : null;
                    }
                },
                ClassReader.SKIP_DEBUG);
        return writer.toByteArray();
    }

    private static Map<String, byte[]> read(Path jar) throws IOException {
        Map<String, byte[]> files = new LinkedHashMap<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : zip.stream().toList()) {
                files.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
            }
        }
        return files;
    }

    private static void write(Path jar, Map<String, byte[]> files) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey()));
                zip.write(file.getValue());
            }
        }
    }

    /** Netty reads one, {@code Skip}, to save a call in a pipeline. That would load the JDK's parser and make proxies. */
    private static final class WithoutAnnotations extends MethodVisitor {
        WithoutAnnotations(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public @Nullable AnnotationVisitor visitAnnotation(String type, boolean visible) {
            return null;
        }
    }
}
