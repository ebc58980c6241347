package dev.weir.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.table.Transaction;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which parts of Weir may use which. The compiler copies constants to where they are used, so ArchUnit misses those. */
class ArchitectureTest {
    /** The packages below {@code dev.weir}. Each layer may use only those before it. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("model"),
            List.of("storage"),
            List.of("formats"),
            List.of("ledger"),
            List.of("catalog"),
            List.of("ingest"),
            List.of("compaction"),
            List.of("operations"),
            List.of("sql", "console", "cli"));

    private static final DescribedPredicate<JavaClass> METASTORE_CLIENT =
            resideInAnyPackage("org.apache.hadoop.hive.metastore..", "org.apache.thrift..");

    private static final String FLINKS_HIVE_CATALOG = "dev.weir.sql.run.MetastoreCatalog";

    private static final JavaClasses WEIR = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/dev/weir/architecture/"))
            .importPackages("dev.weir");

    @Test
    void everyLayerIsFoundAndEveryClassIsInOne() {
        assertThat(packagesOf(LAYERS)).allSatisfy(layer -> assertThat(WEIR.that(resideInAnyPackage(layer)))
                .as(layer)
                .isNotEmpty());
        classes().should().resideInAnyPackage(packagesOf(LAYERS)).check(WEIR);
    }

    @ParameterizedTest
    @MethodSource("allLayersButTheLast")
    void aLayerUsesOnlyThoseBeforeIt(int layer) {
        noClasses()
                .that()
                .resideInAnyPackage(packagesOf(LAYERS.subList(layer, layer + 1)))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packagesOf(LAYERS.subList(layer + 1, LAYERS.size())))
                .check(WEIR);
    }

    /** The first pattern takes each package alone. The others take it together with the packages below it. */
    @ParameterizedTest
    @ValueSource(strings = {"dev.weir.(**)", "dev.weir.(*)..", "dev.weir.(*).(*)..", "dev.weir.(*).(*).(*).."})
    void packagesFormNoCycle(String pattern) {
        slices().matching(pattern).should().beFreeOfCycles().check(WEIR);
    }

    @Test
    void flinkIsUsedOnlyWhereItIsDriven() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.weir.ingest.flink..",
                        "dev.weir.ingest.expression..",
                        "dev.weir.compaction.flink..",
                        "dev.weir.cli.flink..",
                        "dev.weir.sql..",
                        "dev.weir.image..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.flink..")
                .because("the protocol is plain Java, which tests drive step by step")
                .check(WEIR);
    }

    @Test
    void onlyTheCatalogUsesTheTableFormats() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.weir.catalog..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.weir.catalog.hive..", "dev.weir.catalog.iceberg..")
                .because("all else works with any TableFormat")
                .check(WEIR);
    }

    @Test
    void onlyTheCatalogUsesTheMetastoreClient() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.weir.catalog..")
                .and()
                .doNotHaveFullyQualifiedName(FLINKS_HIVE_CATALOG)
                .should()
                .dependOnClassesThat(METASTORE_CLIENT)
                .check(WEIR);
    }

    @Test
    void onlyTheCatalogUsesIcebergsLibrary() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.weir.catalog..")
                .and()
                .doNotHaveFullyQualifiedName("dev.weir.sql.run.IcebergCatalogs")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.iceberg..")
                .because("SQL needs it only to set up Iceberg's own connector")
                .check(WEIR);
    }

    /** Flink chooses a reader by the SerDe, and has no neutral way to show it. */
    @Test
    void flinksHiveCatalogReadsOnlyTheSerdeFromHivesClasses() {
        assertThat(WEIR.get(FLINKS_HIVE_CATALOG).getAccessesFromSelf().stream()
                        .filter(access -> METASTORE_CLIENT.test(access.getTargetOwner()))
                        .map(JavaAccess::getName))
                .containsOnly("getSd", "getSerdeInfo", "getSerializationLib");
    }

    /** ORC's library takes its vectors and decimals from Hive. */
    @Test
    void hivesLibrariesServeOnlyTheCatalogOrcAndSqlScripts() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.weir.catalog.hive..",
                        "dev.weir.catalog.iceberg.connect",
                        "dev.weir.formats.orc..",
                        "dev.weir.sql.run..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache..hive..")
                .check(WEIR);
    }

    /**
     * Searches the class files, which hold names, messages and copied constants. The word may stand only where users
     * meet it: in pipeline keys, flags, SQL options and a value of {@code verify --json}.
     */
    @ParameterizedTest
    @CsvSource({
        "detour, catalog.hive.*",
        "_success, catalog.hive.*|sql.connector.SinkOptions",
        "metastore, catalog.*|cli.*|sql.*|model.pipeline.*|ledger.table.Finding.Kind"
    })
    void hivesWordsStayInTheCatalog(String word, String allowed) {
        assertThat(WEIR.stream().filter(type -> classFile(type).contains(word)).map(JavaClass::getName))
                .isNotEmpty()
                .allMatch(name -> name.matches("dev.weir.(" + allowed + ")"));
    }

    @Test
    void onlyTransactionAppendsToTheLedger() {
        assertThat(WEIR.get(Ledger.class).getMethods().stream()
                        .filter(method -> method.getName().equals("append"))
                        .flatMap(method -> method.getAccessesToSelf().stream())
                        .map(access -> access.getOriginOwner().getName()))
                .containsOnly(Transaction.class.getName());
    }

    @Test
    void compactionDoesNotUseTheCatalog() {
        noClasses()
                .that()
                .resideInAPackage("dev.weir.compaction..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.weir.catalog..")
                .because("it replaces files through FileReplacer alone")
                .check(WEIR);
    }

    static IntStream allLayersButTheLast() {
        return IntStream.range(0, LAYERS.size() - 1);
    }

    private static String classFile(JavaClass type) {
        try (InputStream file = type.getSource().orElseThrow().getUri().toURL().openStream()) {
            return new String(file.readAllBytes(), ISO_8859_1).toLowerCase(Locale.ROOT);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String[] packagesOf(List<List<String>> layers) {
        return layers.stream()
                .flatMap(List::stream)
                .map(name -> "dev.weir." + name + "..")
                .toArray(String[]::new);
    }
}
