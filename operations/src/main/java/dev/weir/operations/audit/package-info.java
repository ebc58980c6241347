/** Proves from the ledger and the files that each record is there once, and records the outside changes that are intended. */
@NullMarked
package dev.weir.operations.audit;

import org.jspecify.annotations.NullMarked;
