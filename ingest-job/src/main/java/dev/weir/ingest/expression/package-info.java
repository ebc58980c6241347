/**
 * Where column batches meet Flink SQL: its types, its values, and the expressions of a pipeline file. A table that has
 * no expression loads none of Flink's table classes.
 */
@NullMarked
package dev.weir.ingest.expression;

import org.jspecify.annotations.NullMarked;
