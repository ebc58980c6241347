/**
 * The detour protocol. Files cannot be swapped atomically in a directory, but the metastore can swap a partition's
 * location, so readers go elsewhere while home is rebuilt. Every step can be repeated, by any later run, and a step is
 * recorded before anything is done that could not be undone without it.
 */
@NullMarked
package dev.weir.catalog.hive.swap;

import org.jspecify.annotations.NullMarked;
