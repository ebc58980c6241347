/** Rewrites groups of small files into staging, and reads each output back to check it against its inputs. */
@NullMarked
package dev.weir.compaction.merge;

import org.jspecify.annotations.NullMarked;
