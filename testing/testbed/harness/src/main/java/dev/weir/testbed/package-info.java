/** Starts the distribution, its servers and its peers as separate processes. Nothing here uses Weir's classes. */
@NullMarked
package dev.weir.testbed;

import org.jspecify.annotations.NullMarked;
