/** What compaction and a table's format say to each other about files that are to be replaced. */
@NullMarked
package dev.weir.ledger.replace;

import org.jspecify.annotations.NullMarked;
