/** An open table, the one transaction that writes its ledger, and the interface behind which its format publishes files. */
@NullMarked
package dev.weir.ledger.table;

import org.jspecify.annotations.NullMarked;
