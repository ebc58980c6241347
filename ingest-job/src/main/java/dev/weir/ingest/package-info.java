/** The streaming job. What comes before and after a run is here, and its parts are in the packages below. */
@NullMarked
package dev.weir.ingest;

import org.jspecify.annotations.NullMarked;
