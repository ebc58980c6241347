/** How a table stands, read from its ledger and from Kafka, for {@code weir status}, {@code weir wait} and the console. */
@NullMarked
package dev.weir.operations.status;

import org.jspecify.annotations.NullMarked;
