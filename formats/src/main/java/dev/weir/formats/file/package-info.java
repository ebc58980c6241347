/** Picks the reader or the writer of a file format. */
@NullMarked
package dev.weir.formats.file;

import org.jspecify.annotations.NullMarked;
