/**
 * The protocol of the {@code weir} SQL connector, in plain Java. Its rows have no offsets, so unlike a pipeline it
 * relies on Flink's state: staged files are kept there in batches, and a batch is committed once its checkpoint has
 * completed. The ledger names the last batch, which exposes a restored checkpoint that would repeat or drop rows.
 */
@NullMarked
package dev.weir.ingest.insert;

import org.jspecify.annotations.NullMarked;
