package dev.braid.examples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses BRAID =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
          .importPackages("dev.braid");

  @Test
  void modulesImportOnlyAlongTheArrows() {
    layeredArchitecture()
        .consideringOnlyDependenciesInAnyPackage("dev.braid..")
        .layer("sdk-core")
        .definedBy("dev.braid.core..")
        .layer("sdk-reactor")
        .definedBy("dev.braid.reactor..")
        .layer("engine-embedded")
        .definedBy("dev.braid.engine..")
        .layer("delivery")
        .definedBy("dev.braid.delivery..")
        .layer("server")
        .definedBy("dev.braid.server..")
        .layer("sdk-test")
        .definedBy("dev.braid.test..")
        .layer("sdk-spring")
        .definedBy("dev.braid.spring..")
        .layer("examples")
        .definedBy("dev.braid.examples..")
        .ensureAllClassesAreContainedInArchitecture()
        .whereLayer("sdk-core")
        .mayNotAccessAnyLayer()
        .whereLayer("sdk-reactor")
        .mayOnlyAccessLayers("sdk-core")
        .whereLayer("engine-embedded")
        .mayOnlyAccessLayers("sdk-core")
        .whereLayer("sdk-test")
        .mayOnlyAccessLayers("sdk-core", "sdk-reactor", "engine-embedded")
        .whereLayer("sdk-spring")
        .mayOnlyAccessLayers("sdk-core", "sdk-reactor")
        .whereLayer("delivery")
        .mayOnlyAccessLayers("sdk-core", "sdk-reactor")
        .whereLayer("server")
        .mayOnlyAccessLayers("sdk-core", "sdk-reactor", "engine-embedded", "delivery")
        .check(BRAID);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.braid.(**)").should().beFreeOfCycles().check(BRAID);
  }

  @Test
  void theCoreAndTheEngineKnowNoReactor() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.braid.core..", "dev.braid.engine..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("reactor..", "org.reactivestreams..")
        .check(BRAID);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(
            BRAID.stream()
                .map(type -> type.getPackage())
                .distinct()
                .filter(where -> !where.isAnnotatedWith(NullMarked.class))
                .map(where -> where.getName()))
        .as("all but the one that ANTLR writes")
        .containsExactly("dev.braid.engine.grammar");
  }
}
