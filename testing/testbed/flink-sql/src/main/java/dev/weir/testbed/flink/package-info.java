/** Flink SQL with its own Hive sink, as another writer of tables and a peer in benchmarks. */
@NullMarked
package dev.weir.testbed.flink;

import org.jspecify.annotations.NullMarked;
