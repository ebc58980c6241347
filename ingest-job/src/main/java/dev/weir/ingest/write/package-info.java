/**
 * Turns records into staged files. A writer counts every record as a row, a reject or a skip. At a checkpoint barrier
 * it closes a table's files, and sends them to the committer with the offsets that they cover. Until they are in a
 * ledger entry, they may safely be thrown away.
 */
@NullMarked
package dev.weir.ingest.write;

import org.jspecify.annotations.NullMarked;
