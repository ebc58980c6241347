/** Spark, as a reader of Weir's tables, another writer of them, and a peer in benchmarks. */
@NullMarked
package dev.weir.testbed.spark;

import org.jspecify.annotations.NullMarked;
