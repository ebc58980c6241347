package dev.weir.testbed.spark;

import org.apache.spark.sql.SparkSession;

/** Runs as {@code Coalesce FROM TO FILES}: the way that Parquet files are merged with Spark. */
public final class Coalesce {
    private Coalesce() {}

    public static void main(String[] arguments) {
        SparkSession.builder()
                .getOrCreate()
                .read()
                .parquet(arguments[0])
                .coalesce(Integer.parseInt(arguments[2]))
                .write()
                .mode("append")
                .parquet(arguments[1]);
        Runtime.getRuntime().halt(0);
    }
}
