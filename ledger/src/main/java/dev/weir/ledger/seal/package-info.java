/** Decides which periods of a table are complete. */
@NullMarked
package dev.weir.ledger.seal;

import org.jspecify.annotations.NullMarked;
