/**
 * Writes batches as ORC, a whole column at a time. A file is a series of stripes. In a stripe each column is a few
 * streams, and an index that says, for every group of 10,000 rows, where it begins in them and what values it holds.
 * The library supplies the messages of the index and the footers, and computes the statistics.
 */
@NullMarked
package dev.weir.formats.orc.write;

import org.jspecify.annotations.NullMarked;
