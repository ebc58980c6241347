/**
 * Compaction as it is recorded on storage. The compactor writes these records, and the committer reads them to know
 * where readers are. Each partition has one {@link dev.weir.catalog.hive.plan.Plan} at a time, which changes only by
 * put-if-absent of its next step. See docs/compaction.md.
 */
@NullMarked
package dev.weir.catalog.hive.plan;

import org.jspecify.annotations.NullMarked;
