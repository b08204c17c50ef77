package dev.tideline;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnitAccess;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.InstantSource;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The import rules that hold the layers apart. */
class ArchitectureTest {
    private static final String SPRING = "org.springframework..";

    /** All of the projector but its wiring and the two packages that face Kafka. */
    private static final DescribedPredicate<JavaClass> DOMAIN = resideInAPackage("dev.tideline.projector.*..")
            .and(not(resideInAnyPackage("dev.tideline.projector.streams", "dev.tideline.projector.upkeep")));

    private static final Pattern UNREPEATABLE = Pattern.compile(
            "java\\.time\\.\\w+\\.now\\(.*|.*\\.(currentTimeMillis|nanoTime|randomUUID|random)\\(\\)|.*Random\\.(<init>|current)\\(\\)");

    private static JavaClasses classes;

    @BeforeAll
    static void readTheHandWrittenClasses() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        Pattern generated = Pattern.compile(".*/tideline/(v1|internal|\\w+/rows)/.*");
        classes = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .withImportOption(location -> !location.matches(generated))
                .importPackages("dev.tideline");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ingest", "projector", "gateway"})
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
                        "dev.tideline.runtime.log")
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
                .resideInAnyPackage(SPRING, "dev.tideline.runtime..", "dev.tideline.internal..")
                .check(classes);
    }
}
