/**
 * The ledger: numbered entries that say which offsets became which files. It is the only record of a table's progress.
 * An entry is written with put-if-absent, so writers agree on one history without a lock. The records here are a stored
 * format, described in docs/storage-format.md: fields may be added, and none may change its meaning.
 */
@NullMarked
package dev.weir.ledger;

import org.jspecify.annotations.NullMarked;
