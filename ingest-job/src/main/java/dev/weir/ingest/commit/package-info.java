/**
 * Turns the writers' results into ledger entries, which the table's format then publishes. The entry is the commit
 * point. Every later step can be repeated from the entry alone, and whoever writes entry n+1 first publishes entry n,
 * so a crash anywhere loses nothing and repeats nothing. docs/architecture.md argues it in full.
 */
@NullMarked
package dev.weir.ingest.commit;

import org.jspecify.annotations.NullMarked;
