package dev.platen.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final String[] FRAMEWORKS = {
        "io.quarkus..", "io.smallrye..", "io.vertx..", "jakarta..", "org.eclipse.microprofile.."
    };

    private static final JavaClasses PLATEN = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
            .importPackages("dev.platen");

    @Test
    void theStagesMeetOnlyInTopics() {
        var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String module : List.of("core", "ingest", "renderer", "publisher", "audit", "app")) {
            layers = layers.layer(module).definedBy("dev.platen." + module + "..");
        }
        layers.whereLayer("core")
                .mayNotAccessAnyLayer()
                .whereLayer("ingest")
                .mayOnlyAccessLayers("core")
                .whereLayer("renderer")
                .mayOnlyAccessLayers("core")
                .whereLayer("publisher")
                .mayOnlyAccessLayers("core")
                .whereLayer("audit")
                .mayOnlyAccessLayers("core", "renderer", "publisher")
                .check(PLATEN);
    }

    @Test
    void onlyTheBindingsKnowTheFramework() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.platen.app..")
                .and()
                .haveNameNotMatching(".*(Channel|Route|Templates)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(FRAMEWORKS)
                .check(PLATEN);
        noClasses()
                .that()
                .resideInAPackage("dev.platen.core..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(FRAMEWORKS)
                .check(PLATEN);
    }

    @Test
    void ingestHasNoGitAccess() {
        noClasses()
                .that()
                .resideInAPackage("dev.platen.ingest..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.platen.core.git..")
                .check(PLATEN);
    }

    @Test
    void onlyTheEmbeddedBrokerUsesKafkasInternals() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.platen.app.broker")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("kafka..", "org.apache.kafka.server..", "org.apache.kafka.metadata..")
                .check(PLATEN);
    }

    @Test
    void sourcesNeverImportEachOther() {
        slices().matching("dev.platen.renderer.source.(*)..")
                .should()
                .notDependOnEachOther()
                .check(PLATEN);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.platen.(**)").should().beFreeOfCycles().check(PLATEN);
    }
}
