/** Hive's column types and names. Names are lower case, as the metastore keeps them. */
@NullMarked
package dev.weir.model.schema;

import org.jspecify.annotations.NullMarked;
