package dev.weir.benchmarks;

import dev.weir.testbed.FlinkSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Each writes Parquet to an Iceberg table of the same columns and hidden partitioning, in the one REST catalog. */
record IcebergContenders(Conditions conditions, String catalog) implements Contenders {
    /** Starts the catalog, and makes it known to the bench's Spark. */
    static IcebergContenders start(Conditions conditions) throws IOException {
        conditions.bench().icebergReader();
        return new IcebergContenders(conditions, conditions.bench().icebergCatalog());
    }

    @Override
    public Cost weir(String table) throws IOException {
        Path pipeline = conditions.pipeline(
                table,
                "iceberg: {type: rest, uri: \"%s\"}".formatted(catalog),
                columns(),
                List.of(
                        "table-format: iceberg",
                        isUpserts() ? "key: {columns: [user_id]}" : "partition-by: [" + partitioning() + "]"));
        return conditions.ingest(table, pipeline, data(table));
    }

    /**
     * Appends have no shuffle before the writers, and upserts only the one by key that the sink insists on. It is spared
     * watermarks, which it does not use, and creating its table.
     */
    @Override
    public Cost flink(String table) throws IOException {
        conditions
                .bench()
                .reader()
                .sql(
                        """
      CREATE TABLE %s (%s) USING iceberg %s LOCATION '%s' TBLPROPERTIES (
        'write.parquet.compression-codec' = 'snappy', 'write.distribution-mode' = 'none'%s)
      """
                                .formatted(
                                        nameInSpark(table),
                                        String.join(", ", columns())
                                                .replace(
                                                        "user_id BIGINT",
                                                        isUpserts() ? "user_id BIGINT NOT NULL" : "user_id BIGINT"),
                                        isUpserts() ? "" : "PARTITIONED BY (" + partitioning() + ")",
                                        conditions.location(table),
                                        isUpserts() ? ", 'write.upsert.enabled' = 'true'" : ""));
        if (isUpserts()) {
            conditions.bench().reader().sql("ALTER TABLE " + nameInSpark(table) + " SET IDENTIFIER FIELDS user_id");
        }
        String script = conditions.flinkSource("")
                + """
                CREATE CATALOG iceberg WITH ('type' = 'iceberg', 'catalog-type' = 'rest', 'uri' = '%s',
                  'rest-metrics-reporting-enabled' = 'false');
                INSERT INTO iceberg.`default`.%s SELECT * FROM source;
                """
                        .formatted(catalog, table);
        Path directory = Files.createDirectories(conditions.directory(table));
        // Hadoop would otherwise compute and write a checksum file for each local file, as it does not on S3.
        Files.writeString(
                directory.resolve("core-site.xml"),
                """
                <configuration>
                  <property><name>fs.file.impl</name><value>org.apache.hadoop.fs.RawLocalFileSystem</value></property>
                </configuration>
                """);
        return Cost.of(
                directory,
                FlinkSql.command(conditions.peerJavaOptions("flink"), directory, script, conditions.flinkSettings()),
                Map.of("HADOOP_CONF_DIR", directory.toString()),
                data(table));
    }

    @Override
    public String flinkSink() {
        return isUpserts() ? "Iceberg sink in upsert mode" : "Iceberg sink";
    }

    @Override
    public String nameInSpark(String table) {
        return "iceberg.default." + table;
    }

    /** The records' times have no zone. Flink reads them as such, and would have to convert each for a zoned column. */
    private List<String> columns() {
        return conditions.workload().columns().stream()
                .map(column -> column.replace("TIMESTAMP", "TIMESTAMP_NTZ"))
                .toList();
    }

    private boolean isUpserts() {
        return conditions.workload() == Workload.UPSERTS;
    }

    private String partitioning() {
        return conditions.isByShop() ? "day(ts), shop" : "hour(ts)";
    }

    private Path data(String table) {
        return conditions.location(table).resolve("data");
    }
}
