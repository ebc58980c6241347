/**
 * The pipeline file: records with typed units, and the strict reader that makes them. Every mistake is reported with
 * its file, line and key. A test holds docs/pipeline.md to the keys that the reader knows.
 */
@NullMarked
package dev.weir.model.pipeline;

import org.jspecify.annotations.NullMarked;
