package dev.heapglass;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.heapglass.jdk.Raw;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayersTest {
    private static final String ROOT = "dev.heapglass.";

    /** Each may use only those before it. */
    private static final List<String> LAYERS = List.of(
            "boot",
            "hook",
            "base",
            "jdk",
            "memory",
            "hotspot",
            "handles",
            "refs",
            "walk",
            "histogram",
            "layout",
            "graph",
            "retention",
            "leaks",
            "values",
            "cards",
            "rewrite",
            "stacks",
            "stores",
            "inspect",
            "report",
            "api",
            "endpoints",
            "http",
            "launch",
            "cli",
            "build");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.heapglass");

    @Test
    void everyPackageIsALayer() {
        assertThat(PRODUCT.stream().map(LayersTest::layer).distinct())
                .isSubsetOf(LAYERS)
                .contains("jdk", "cli");
    }

    @Test
    void eachLayerUsesOnlyEarlierOnes() {
        assertThat(PRODUCT.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
                        .filter(use -> LAYERS.indexOf(layer(use.getTargetClass()))
                                > LAYERS.indexOf(layer(use.getOriginClass()))))
                .isEmpty();
    }

    @ParameterizedTest(name = "only {1} may use {0}")
    @CsvSource({
        "jdk.internal, hook jdk memory hotspot",
        "net.bytebuddy, jdk stores build",
        "io.netty, http",
        "picocli, cli",
        "com.sun.tools.attach, cli",
        "com.fasterxml, report cli"
    })
    void eachLibraryStaysInItsLayer(String library, String users) {
        noClasses()
                .that()
                .resideOutsideOfPackages(Stream.of(users.split(" "))
                        .map(user -> ROOT + user + "..")
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library + "..")
                .check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({"boot", "hook"})
    void whatRunsOutsideThePrivateLoaderNeedsOnlyTheJdk(String layer) {
        classes()
                .that()
                .resideInAPackage(ROOT + layer)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(ROOT + layer, "java..", "jdk..", "org.jspecify..")
                .allowEmptyShould(true)
                .check(PRODUCT);
    }

    @Test
    void theAgentNeverExitsLogsOrWritesToStdout() {
        noClasses()
                .that()
                .resideOutsideOfPackages(ROOT + "cli", ROOT + "boot")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("java.util.logging", "sun.misc")
                .check(PRODUCT);
    }

    /** The entry class must test the version by itself: on an old JVM no other class of ours can be loaded. */
    @Test
    void onlyTheJdksAndHotSpotsPackagesTestAVersionOrLookUpAField() {
        noClasses()
                .that()
                .resideOutsideOfPackages(ROOT + "jdk", ROOT + "hotspot")
                .should()
                .callMethodWhere(
                        DescribedPredicate.describe(
                                "tests a version or looks up a field",
                                call -> (call.getTargetOwner().getSimpleName() + "." + call.getName())
                                        .matches(
                                                "Version\\.(?!toString|get).*|Unsafe\\..*FieldOffset|Class\\.get\\w*Fields?|Lookup\\.find.*(Getter|Setter)|JdkField.unfilteredFields")))
                .orShould()
                .accessField(Raw.class, "UNSAFE")
                .check(PRODUCT);
    }

    @Test
    void onlyTheyNameTheJdksInternalClassesOrReadItsVersionProperty() throws IOException {
        Pattern knowledge = Pattern.compile(
                "\"(java[./][\\w./]+\\$|(jdk[./]internal|sun)[./][\\w./]*[A-Z]|java\\.specification\\.version)");
        for (String module : List.of("agent", "server")) {
            try (Stream<Path> files = Files.walk(Path.of("..", module, "src/main/java"))) {
                assertThat(files.filter(Files::isRegularFile)
                                .filter(file -> !file.getParent()
                                        .getFileName()
                                        .toString()
                                        .matches("jdk|hotspot|boot|cli")))
                        .isNotEmpty()
                        .allSatisfy(file -> assertThat(file).content().doesNotContainPattern(knowledge));
            }
        }
    }

    private static String layer(JavaClass type) {
        return type.getPackageName().substring(ROOT.length()).replaceAll("\\..*", "");
    }
}
