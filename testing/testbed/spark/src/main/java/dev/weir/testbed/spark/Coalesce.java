package dev.weir.testbed.spark;

import org.apache.spark.sql.SparkSession;

/** Runs as {@code Coalesce FORMAT FROM TO FILES}: the way that Parquet and ORC files are merged with Spark. */
public final class Coalesce {
    private Coalesce() {}

    public static void main(String[] arguments) {
        SparkSession.builder()
                .getOrCreate()
                .read()
                .format(arguments[0])
                .load(arguments[1])
                .coalesce(Integer.parseInt(arguments[3]))
                .write()
                .format(arguments[0])
                .mode("append")
                .save(arguments[2]);
        Runtime.getRuntime().halt(0);
    }
}
