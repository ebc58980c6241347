/** How readers learn of files. {@link dev.weir.catalog.Catalog} opens tables, and picks the format of each. */
@NullMarked
package dev.weir.catalog;

import org.jspecify.annotations.NullMarked;
