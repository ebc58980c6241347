/** Reads and merges the ORC files of any writer, through ORC's own library. */
@NullMarked
package dev.weir.formats.orc;

import org.jspecify.annotations.NullMarked;
