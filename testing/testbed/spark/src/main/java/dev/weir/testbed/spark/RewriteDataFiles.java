package dev.weir.testbed.spark;

import org.apache.spark.sql.SparkSession;

/** Runs as {@code RewriteDataFiles TABLE}: Iceberg's own compaction, of a table in the catalog {@code iceberg}. */
public final class RewriteDataFiles {
    private RewriteDataFiles() {}

    public static void main(String[] arguments) {
        SparkSession.builder()
                .config("spark.sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
                .getOrCreate()
                .sql("CALL iceberg.system.rewrite_data_files('" + arguments[0] + "')");
        Runtime.getRuntime().halt(0);
    }
}
