/** The Hive metastore, in Weir's own terms. Weir takes none of its locks, and it offers no compare-and-set. */
@NullMarked
package dev.weir.catalog.hive.metastore;

import org.jspecify.annotations.NullMarked;
