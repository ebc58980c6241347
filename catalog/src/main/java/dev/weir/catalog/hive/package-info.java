/** The Hive table format: directories, the metastore and {@code _SUCCESS}. */
@NullMarked
package dev.weir.catalog.hive;

import org.jspecify.annotations.NullMarked;
