/**
 * Avro. A record is read by the schema that wrote it, and rewritten as JSON for the JSON decoder, so that the same rules
 * match its fields to columns and convert its values.
 */
@NullMarked
package dev.weir.formats.avro;

import org.jspecify.annotations.NullMarked;
