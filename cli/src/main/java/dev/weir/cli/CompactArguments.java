package dev.weir.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.catalog.Catalog;
import dev.weir.catalog.metastore.HiveTable;
import dev.weir.catalog.metastore.Metastore;
import dev.weir.catalog.table.ManagedTable;
import dev.weir.compaction.Target;
import dev.weir.compaction.flink.FlinkMerger;
import dev.weir.compaction.merge.Merger;
import dev.weir.model.Location;
import dev.weir.model.Units;
import dev.weir.model.WeirException;
import dev.weir.model.pipeline.Access;
import dev.weir.model.pipeline.Pipeline;
import dev.weir.model.pipeline.PipelineFile;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.model.schema.TableName;
import dev.weir.storage.Stores;
import dev.weir.storage.TableDirectory;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which tables to compact, and by what settings: those of a pipeline file, or one that something else writes. */
final class CompactArguments {
    /** @param absent tables of the pipeline that the metastore does not have */
    record Work(
            List<Target> tables, List<TableName> absent, Merger merger, Optional<Metastore> metastore, Stores stores)
            implements AutoCloseable {
        @Override
        public void close() {
            stores.close();
            metastore.ifPresent(Metastore::close);
        }
    }

    static final class Size implements CommandLine.ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return Weir.converted(text, Units::fileSize);
        }
    }

    @Parameters(index = "0", arity = "0..1", paramLabel = "PIPELINE", description = "The pipeline file.")
    private @Nullable Path path;

    @Option(
            names = "--table",
            paramLabel = "TABLE",
            split = ",",
            description = "Only this table of the pipeline, or this table of --metastore. May be repeated.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = "--metastore",
            paramLabel = "URI",
            description = "In place of a pipeline file: the metastore of a table that something else writes.")
    private @Nullable String metastoreUris;

    @Option(
            names = "--location",
            paramLabel = "DIRECTORY",
            description = "In place of a pipeline file: a table that is in no metastore. Its readers get no grace.")
    private @Nullable String location;

    @Option(
            names = "--s3-endpoint",
            paramLabel = "URL",
            description = "Without a pipeline file: a store other than AWS's, addressed by path.")
    private @Nullable String s3Endpoint;

    @Option(
            names = "--hadoop",
            paramLabel = "KEY=VALUE",
            description = "Without a pipeline file: an option of Hadoop's or Hive's client. May be repeated.")
    private Map<String, String> hadoop = new HashMap<>();

    @Option(names = "--min-age", paramLabel = "DURATION", description = "In place of compaction.min-age.")
    private @Nullable Duration minAge;

    @Option(
            names = "--grace",
            paramLabel = "DURATION",
            description = "In place of compaction.grace, for plans that are open too.")
    private @Nullable Duration grace;

    @Option(
            names = "--target-size",
            paramLabel = "SIZE",
            converter = Size.class,
            description = "In place of compaction.target-size.")
    private @Nullable Long targetBytes;

    @Option(
            names = "--parallelism",
            paramLabel = "N",
            description = "How many groups to merge at once. Default: the pipeline's, or 2.")
    private @Nullable Integer parallelism;

    @Nullable
    Duration grace() {
        return grace;
    }

    Work open() {
        if (Stream.of(path, metastoreUris, location).filter(Objects::nonNull).count() != 1
                || (metastoreUris != null && tables.isEmpty())) {
            throw WeirException.usage(
                    "Say what to compact in one way: a pipeline file, or --metastore with --table, or --location.");
        }
        if (path != null && (s3Endpoint != null || !hadoop.isEmpty())) {
            throw WeirException.usage("With a pipeline file, give `s3` and `hadoop` in the file.");
        }
        if (parallelism != null && parallelism < 1) {
            throw WeirException.usage("--parallelism is at least 1.");
        }
        return path != null ? ofPipeline(PipelineFile.read(path)) : ofOthers();
    }

    private Work ofPipeline(PipelineFile file) {
        Pipeline pipeline = Catalog.parse(file).select(tables);
        Optional<Metastore> metastore = Metastore.of(pipeline);
        Stores stores = new Stores(pipeline.access());
        List<Target> targets = pipeline.tables().stream()
                .filter(table -> metastore.isEmpty()
                        || metastore.get().table(table.name()).isPresent())
                .map(table -> ManagedTable.find(table, metastore).orElseThrow())
                .map(table -> new Target(
                        table.name(),
                        table.directory(),
                        stores.of(table.directory()),
                        metastore,
                        settings(table.spec().compaction()),
                        Optional.of(table)))
                .toList();
        List<TableName> absent = pipeline.tables().stream()
                .map(TableSpec::name)
                .filter(name -> targets.stream().map(Target::name).noneMatch(name::equals))
                .toList();
        return new Work(
                targets,
                absent,
                new FlinkMerger(
                        pipeline.name(),
                        requireNonNullElse(parallelism, pipeline.parallelism()),
                        pipeline.flink(),
                        file),
                metastore,
                stores);
    }

    private Work ofOthers() {
        if (s3Endpoint != null && !s3Endpoint.matches("https?://[^@/]+/?")) {
            throw WeirException.usage("--s3-endpoint takes an address such as https://s3.example.com:9000.");
        }
        Access access = new Access(
                hadoop,
                s3Endpoint == null ? Access.DEFAULT.s3() : new Access.S3(URI.create(s3Endpoint), true, null),
                null);
        Optional<Metastore> metastore = Optional.ofNullable(metastoreUris).map(uris -> Metastore.at(uris, access));
        Stores stores = new Stores(access);
        List<Target> targets = metastore.isEmpty()
                ? List.of(other(
                        new TableName("default", "path"), Location.parse(requireNonNull(location)), metastore, stores))
                : tables.stream()
                        .map(text -> described(metastore.get(), text))
                        .map(table -> other(table.name(), table.location(), metastore, stores))
                        .toList();
        return new Work(
                targets,
                List.of(),
                new FlinkMerger(targets.get(0).label(), requireNonNullElse(parallelism, 2), Map.of(), () -> access),
                metastore,
                stores);
    }

    private static HiveTable described(Metastore metastore, String text) {
        if (!text.matches("(\\w+\\.)?\\w+")) {
            throw WeirException.usage("\"" + text + "\" is not a table's name, such as web.clicks.");
        }
        return metastore
                .table(TableName.parse(text))
                .orElseThrow(() -> WeirException.usage("The metastore has no table " + text + "."));
    }

    private Target other(TableName name, Location root, Optional<Metastore> metastore, Stores stores) {
        TableDirectory directory = new TableDirectory(root);
        return new Target(
                name,
                directory,
                stores.of(directory),
                metastore,
                settings(TableSpec.Compaction.DEFAULT),
                Optional.empty());
    }

    private TableSpec.Compaction settings(TableSpec.Compaction stated) {
        return new TableSpec.Compaction(
                stated.isEnabled(),
                requireNonNullElse(targetBytes, stated.targetBytes()),
                requireNonNullElse(minAge, stated.minAge()),
                stated.minFiles(),
                requireNonNullElse(grace, stated.grace()));
    }
}
