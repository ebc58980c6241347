package dev.weir.testbed.spark;

import java.util.Arrays;
import org.apache.spark.sql.SparkSession;

/** Runs as {@code Streaming KAFKA TOPIC COLUMNS FORMAT DIRECTORY KEYS EXPRESSION...}: a topic's JSON into partitioned files. */
public final class Streaming {
    private Streaming() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession.builder()
                .getOrCreate()
                .readStream()
                .format("kafka")
                .option("kafka.bootstrap.servers", arguments[0])
                .option("subscribe", arguments[1])
                .option("startingOffsets", "earliest")
                .option("kafka.isolation.level", "read_committed")
                .option("kafka.max.poll.records", "2000")
                .option("kafka.receive.buffer.bytes", "-1")
                .load()
                .selectExpr("from_json(CAST(value AS STRING), '" + arguments[2] + "') AS event")
                .select("event.*")
                .selectExpr(Arrays.copyOfRange(arguments, 6, arguments.length))
                .writeStream()
                .format(arguments[3])
                .option("compression", "snappy")
                .option("checkpointLocation", arguments[4] + "/checkpoints")
                .partitionBy(arguments[5].split(","))
                .trigger(org.apache.spark.sql.streaming.Trigger.AvailableNow())
                .start(arguments[4] + "/table")
                .awaitTermination();
        Runtime.getRuntime().halt(0);
    }
}
