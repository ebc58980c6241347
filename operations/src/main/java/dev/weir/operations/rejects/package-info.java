/** A table's rejects: listing them by reason, and reading them again through the ledger. */
@NullMarked
package dev.weir.operations.rejects;

import org.jspecify.annotations.NullMarked;
