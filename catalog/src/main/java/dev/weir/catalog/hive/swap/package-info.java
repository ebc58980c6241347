/**
 * The detour protocol, which docs/compaction.md draws. Every step can be repeated by any later run, and is recorded
 * before anything is done that could not be undone without that record.
 */
@NullMarked
package dev.weir.catalog.hive.swap;

import org.jspecify.annotations.NullMarked;
