/** The interface through which compaction has a table's format replace files, and the values that pass through it. */
@NullMarked
package dev.weir.ledger.replace;

import org.jspecify.annotations.NullMarked;
