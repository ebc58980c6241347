/** Picks a table's decoder by its input format, and adds the values that come from Kafka itself. */
@NullMarked
package dev.weir.formats.decode;

import org.jspecify.annotations.NullMarked;
