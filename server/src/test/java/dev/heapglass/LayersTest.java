package dev.heapglass;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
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
            "vm",
            "refs",
            "walk",
            "histogram",
            "layout",
            "graph",
            "retention",
            "leaks",
            "values",
            "cards",
            "instrument",
            "inspect",
            "report",
            "api",
            "endpoints",
            "http",
            "launch",
            "cli");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.heapglass");

    @Test
    void everyPackageIsALayer() {
        assertThat(PRODUCT.stream().map(LayersTest::layer).distinct())
                .isSubsetOf(LAYERS)
                .contains("vm", "cli");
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
        "jdk.internal, vm hook",
        "net.bytebuddy, instrument",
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

    private static String layer(JavaClass type) {
        return type.getPackageName().substring(ROOT.length()).replaceAll("\\..*", "");
    }
}
