package dev.tideline;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnitAccess;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.InstantSource;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The import rules that hold the layers apart. */
class ArchitectureTest {
    private static final String SPRING = "org.springframework..";

    /** All of the projector but its wiring and the three packages that face Kafka. */
    private static final DescribedPredicate<JavaClass> DOMAIN = resideInAPackage("dev.tideline.projector.*..")
            .and(not(resideInAnyPackage("..streams", "..upkeep", "..internals")));

    private static final Pattern UNREPEATABLE = Pattern.compile(
            "java\\.time\\.\\w+\\.now\\(.*|.*\\.(currentTimeMillis|nanoTime|randomUUID|random)\\(\\)|.*Random\\.(<init>|current)\\(\\)");

    private static JavaClasses classes;

    @BeforeAll
    static void readTheHandWrittenClasses() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        Pattern generated = Pattern.compile(".*/tideline/(v1|internal|\\w+/rows)/.*");
        classes = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .withImportOption(location -> !location.matches(generated) && !location.contains("-tests.jar"))
                .importPackages("dev.tideline");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ingest", "projector", "gateway", "webhook"})
    void onlyTheLauncherKnowsAService(String service) {
        String own = "dev.tideline." + service + "..";
        noClasses()
                .that()
                .resideOutsideOfPackages(own, "dev.tideline.standalone..", "dev.tideline.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(own)
                .check(classes);
    }

    @Test
    void noPackageImportsOneThatImportsIt() {
        slices().matching("dev.tideline.(**)").should().beFreeOfCycles().check(classes);
    }

    @Test
    void theProjectorsLayersImportOnlyDownwards() {
        List<String> layers = List.of(
                "store",
                "state",
                "visibility",
                "step",
                "access channel member message record repeat tenant unread",
                "webhook",
                "cascade history tail",
                "engine",
                "internals",
                "streams",
                "upkeep");
        for (int layer = 0; layer < layers.size() - 1; layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(projectorPackages(layers.subList(layer, layer + 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(projectorPackages(layers.subList(layer + 1, layers.size())))
                    .check(classes);
        }
        classes()
                .that()
                .resideInAPackage("dev.tideline.projector.*")
                .should()
                .resideInAnyPackage(projectorPackages(layers))
                .check(classes);
    }

    /** Kafka has no public way to make a record's headers, so that one package is let through. */
    @Test
    void kafkasInternalsAreUsedOnlyWhereThePackageSaysSo() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..internals")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "kafka..",
                                "scala..",
                                "org.apache.kafka..internals..",
                                "org.apache.kafka.common.utils..",
                                "org.apache.kafka.server..",
                                "org.apache.kafka.metadata..",
                                "org.apache.kafka.controller..")
                        .and(not(resideInAPackage("org.apache.kafka.common.header.internals"))))
                .check(classes);
    }

    private static String[] projectorPackages(List<String> layers) {
        return layers.stream()
                .flatMap(layer -> Stream.of(layer.split(" ")))
                .map(name -> "dev.tideline.projector." + name)
                .toArray(String[]::new);
    }

    @Test
    void theDomainTouchesNoInfrastructure() {
        noClasses()
                .that(DOMAIN)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        SPRING,
                        "org.apache.kafka..",
                        "org.rocksdb..",
                        "reactor..",
                        "dev.tideline.projector.streams",
                        "dev.tideline.kafka..",
                        "dev.tideline.transport..")
                .check(classes);
    }

    @Test
    void theDomainTakesTimeAndChanceOnlyFromItsBatch() {
        noClasses()
                .that(DOMAIN)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Clock.class, InstantSource.class)
                .orShould()
                .callCodeUnitWhere(DescribedPredicate.<JavaCodeUnitAccess<?>>describe(
                        "it reads a clock or is random",
                        call -> UNREPEATABLE
                                .matcher(call.getTarget().getFullName())
                                .matches()))
                .check(classes);
    }

    @Test
    void whatUsersLinkAgainstNeedsNoSpring() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.tideline.schemas..", "dev.tideline.client..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        SPRING,
                        "dev.tideline.domain..",
                        "dev.tideline.transport..",
                        "dev.tideline.kafka..",
                        "dev.tideline.internal..")
                .check(classes);
    }
}
