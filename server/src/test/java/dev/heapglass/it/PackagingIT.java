package dev.heapglass.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PackagingIT {
    @AutoClose
    private final JarFile jar = new JarFile(Jdk.HEAPGLASS_JAR.toFile());

    private final List<String> files = jar.stream()
            .filter(entry -> !entry.isDirectory())
            .map(JarEntry::getName)
            .toList();

    PackagingIT() throws IOException {}

    @Test
    void aHostFindsNothingInTheJarUnderAnotherName() {
        assertThat(files)
                .isNotEmpty()
                .filteredOn(name -> !name.matches("dev/heapglass/.*|META-INF/(MANIFEST.MF|licenses/.*)"))
                .isEmpty();
    }

    @Test
    void theJarHoldsNoNativeCode() throws IOException {
        for (String name : files) {
            byte[] bytes = read(name);
            assertThat(name).doesNotMatch(".*\\.(so|dll|dylib|jnilib|a|exe|jar|zip|gz)");
            assertThat(HexFormat.of().formatHex(bytes, 0, Math.min(4, bytes.length)))
                    .as("%s starts like ELF, PE or Mach-O", name)
                    .doesNotMatch("7f454c46|4d5a.*|c[ef]faedfe|feedfac[ef]");
            if (name.endsWith(".class") && !name.startsWith("dev/heapglass/lib/")) {
                new ClassReader(bytes).accept(new NoNativeMethods(name), ClassReader.SKIP_CODE);
            }
        }
    }

    @Test
    void everyLibraryHasItsNotice() throws IOException {
        String notices = new String(read("META-INF/licenses/README.txt"), UTF_8).replace(" ", "");
        assertThat(files.stream()
                        .filter(name -> name.matches("dev/heapglass/(lib|webjars)/.*/.*"))
                        .map(name -> name.split("/", -1)[3])
                        .distinct())
                .contains("netty", "jol")
                .allSatisfy(library -> assertThat(notices).containsIgnoringCase(library));
        assertThat(files)
                .contains(
                        "META-INF/licenses/jol-core-jar/LICENSE",
                        "META-INF/licenses/jackson-core-jar/META-INF/LICENSE");
    }

    @Test
    void theEntryClassLoadsOnJava8() throws IOException {
        String entry = jar.getManifest().getMainAttributes().getValue("Premain-Class");
        assertThat(read(entry.replace('.', '/') + ".class")[7]).isEqualTo((byte) 52);
    }

    private byte[] read(String name) throws IOException {
        try (InputStream in = jar.getInputStream(jar.getEntry(name))) {
            return in.readAllBytes();
        }
    }

    private static final class NoNativeMethods extends ClassVisitor {
        private final String file;

        NoNativeMethods(String file) {
            super(Opcodes.ASM9);
            this.file = file;
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
            assertThat(access & Opcodes.ACC_NATIVE)
                    .as("%s in %s is native", name, file)
                    .isZero();
            return null;
        }
    }
}
