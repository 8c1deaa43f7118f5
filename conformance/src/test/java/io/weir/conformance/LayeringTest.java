package io.weir.conformance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.weir.Aggregate;
import io.weir.CompositePlan;
import io.weir.Plan;
import io.weir.internal.aggregate.AggregateFunction;
import io.weir.internal.plan.Definition;
import io.weir.internal.plan.Definitions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Reads the classes of every module that has been built; a full build comes to this module last. */
class LayeringTest {
    private static final Pattern MODULE = Pattern.compile("/([^/]+)/target/classes/");
    private static final Set<String> PROGRAMS = Set.of("cli", "bench", "examples", "examples-kafka");
    private static final DescribedPredicate<JavaClass> HIDDEN =
            JavaClass.Predicates.resideInAnyPackage("io.weir..internal..", "com.lmax..", "net.openhft..");

    private static JavaClasses classes;

    @BeforeAll
    static void importModules() throws IOException {
        try (Stream<Path> modules = Files.list(Path.of("").toAbsolutePath().getParent())) {
            classes = new ClassFileImporter()
                    .importPaths(modules.map(module -> module.resolve("target/classes"))
                            .filter(Files::isDirectory)
                            .toList());
        }
        List<String> found =
                classes.stream().map(LayeringTest::moduleOf).distinct().toList();
        assertTrue(found.containsAll(List.of("core", "ringbuffer", "spill", "monitor", "cli")), "found only " + found);
    }

    @Test
    void coreDependsOnNoOtherModule() {
        noClasses()
                .that(in("core"::equals, "core"))
                .should()
                .dependOnClassesThat(in(module -> !module.isEmpty() && !module.equals("core"), "another module"))
                .check(classes);
    }

    @Test
    void theRingTheSpillAndTheMonitorDependOnCoreAlone() {
        for (String name : List.of("ringbuffer", "spill", "monitor")) {
            noClasses()
                    .that(in(name::equals, name))
                    .should()
                    .dependOnClassesThat(in(module -> !Set.of("", "core", name).contains(module), "another module"))
                    .check(classes);
        }
    }

    @Test
    void nothingDependsOnAProgramExceptTheBenchmarksOnTheTool() {
        for (String program : PROGRAMS) {
            Set<String> allowed = program.equals("cli") ? Set.of("cli", "bench") : Set.of(program);
            noClasses()
                    .that(in(module -> !allowed.contains(module), "modules other than " + allowed))
                    .should()
                    .dependOnClassesThat(in(program::equals, program))
                    .check(classes);
        }
    }

    @Test
    void modelsAndRepairUseOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAnyPackage("io.weir.model", "io.weir.repair")
                .should()
                .dependOnClassesThat(HIDDEN)
                .check(classes);
    }

    @Test
    void sqlUsesOnlyThePublicApiOfCore() {
        noClasses()
                .that(in("sql"::equals, "sql"))
                .should()
                .dependOnClassesThat(in(module -> !Set.of("", "core", "sql").contains(module), "another module"))
                .orShould()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("io.weir.internal.."))
                .check(classes);
    }

    @Test
    void packagesHaveNoCycles() {
        // The list of operators names their definitions, which implement the interface beside it.
        slices().matching("io.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(JavaClass.Predicates.equivalentTo(Definitions.class), DescribedPredicate.alwaysTrue())
                // The list of aggregates names their accumulators, and the public class reads that list.
                .ignoreDependency(
                        JavaClass.Predicates.equivalentTo(Aggregate.class),
                        JavaClass.Predicates.belongToAnyOf(AggregateFunction.class))
                .check(classes);
    }

    @Test
    void onlyItsOwnOperatorAsksAPlanForItsClass() {
        List<String> checks = classes.stream()
                .flatMap(type -> type.getInstanceofChecks().stream())
                .filter(check -> check.getRawType().isAssignableTo(Plan.class)
                        || check.getRawType().isAssignableTo(Plan.Builder.class))
                // Whether a plan is a pipeline is not a question of which operator it is.
                .filter(check -> !check.getRawType().isAssignableTo(CompositePlan.class))
                .filter(check -> !defines(check.getOwner().getOwner().getPackage(), check.getRawType()))
                .map(check -> check.getOwner().getFullName() + " asks for "
                        + check.getRawType().getSimpleName())
                .toList();
        assertEquals(List.of(), checks, "ask Definitions.of(plan) instead");
    }

    @Test
    void noSignatureOfTheApiHasAnInternalDisruptorOrChronicleType() {
        List<JavaClass> api = classes.stream()
                .filter(type -> !PROGRAMS.contains(moduleOf(type)) && !HIDDEN.test(type) && isExported(type))
                .toList();
        assertTrue(api.contains(classes.get("io.weir.Engine")));
        assertEquals(List.of(), api.stream().flatMap(LayeringTest::leaks).toList());
    }

    private static Stream<String> leaks(JavaClass type) {
        Stream<String> inherited = Stream.of(type.getSuperclass().stream(), type.getInterfaces().stream())
                .flatMap(parents -> parents)
                .map(JavaType::getAllInvolvedRawTypes)
                .flatMap(Set::stream)
                .filter(HIDDEN)
                .map(hidden -> type.getName() + " inherits from " + hidden.getName());
        Stream<String> declared = type.getMembers().stream()
                .filter(member -> isVisible(member.getModifiers()))
                .filter(member -> member.getAllInvolvedRawTypes().stream().anyMatch(HIDDEN))
                .map(JavaMember::getFullName);
        return Stream.concat(inherited, declared);
    }

    private static boolean defines(JavaPackage operator, JavaClass plan) {
        return operator.getClasses().stream()
                .filter(type -> !type.isInterface() && type.isAssignableTo(Definition.class))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .anyMatch(dependency -> dependency.getTargetClass().equals(plan));
    }

    private static boolean isExported(JavaClass type) {
        return isVisible(type.getModifiers())
                && type.getEnclosingClass().map(LayeringTest::isExported).orElse(true);
    }

    private static boolean isVisible(Set<JavaModifier> modifiers) {
        return modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED);
    }

    private static DescribedPredicate<JavaClass> in(Predicate<String> modules, String description) {
        return DescribedPredicate.describe("are in " + description, type -> modules.test(moduleOf(type)));
    }

    /** Empty for a class that is not Weir's. */
    private static String moduleOf(JavaClass type) {
        Matcher matcher = MODULE.matcher(
                type.getSource().map(source -> source.getUri().toString()).orElse(""));
        return matcher.find() ? matcher.group(1) : "";
    }
}
