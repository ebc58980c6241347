/**
 * The few operations that the protocols need of a file system or an object store. They assume no more than S3 gives:
 * one file at a time, and no rename.
 */
@NullMarked
package dev.weir.storage;

import org.jspecify.annotations.NullMarked;
