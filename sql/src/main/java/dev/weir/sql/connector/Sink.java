package dev.weir.sql.connector;

import dev.weir.catalog.Catalog;
import dev.weir.ingest.expression.FlinkTypes;
import dev.weir.ingest.insert.CommitPolicy;
import dev.weir.ledger.Run;
import dev.weir.ledger.table.Table;
import dev.weir.model.Location;
import dev.weir.model.partition.PartitionKey;
import dev.weir.model.partition.Partitioning;
import dev.weir.model.pipeline.Access;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.model.schema.Column;
import dev.weir.model.schema.Compression;
import dev.weir.model.schema.FileFormat;
import dev.weir.model.schema.TableName;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.table.FileSystemConnectorOptions;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * All that a process needs to play its part in writing one table.
 *
 * @param metastore null for a table that is only a path
 */
record Sink(
        String name,
        Location location,
        @Nullable String metastore,
        Access.Source access,
        FileFormat format,
        Compression compression,
        RowType row,
        List<String> partitionKeys,
        ZoneId zone,
        Configuration options,
        Run run)
        implements Serializable {
    /** @throws IllegalArgumentException with a message for the user */
    TableSpec spec() {
        List<Column> columns = FlinkTypes.columns(row);
        List<PartitionKey> keys = partitionKeys.stream()
                .<PartitionKey>map(key -> new PartitionKey.OfColumn(columns.get(row.getFieldIndex(key))))
                .toList();
        if (keys.size() == columns.size()) {
            throw new IllegalArgumentException("at least one column must stay in the files");
        }
        return TableSpec.ofSql(
                TableName.parse(name),
                location,
                format,
                compression,
                columns,
                new Partitioning(keys, zone, null),
                zone,
                options.get(FileSystemConnectorOptions.SINK_ROLLING_POLICY_FILE_SIZE)
                        .getBytes());
    }

    /** @throws IllegalArgumentException with a message for the user */
    CommitPolicy terms(ClassLoader loader) {
        return new CommitPolicy(
                Triggers.of(options, partitionKeys, loader),
                SinkOptions.policies(options).contains("success-file"),
                options.getOptional(SinkOptions.CONTINUE_AFTER).orElse(null));
    }

    /** Connects on first use. */
    Catalog connect() {
        return new Catalog(metastore, access.access());
    }

    Table table(Catalog catalog) {
        return catalog.open(spec(), location);
    }
}
