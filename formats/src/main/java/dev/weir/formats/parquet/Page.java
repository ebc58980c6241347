package dev.weir.formats.parquet;

import dev.weir.formats.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Whole rows of one leaf column, in Parquet's terms: a run of slots with repetition and definition levels, and the
 * values of the slots that are fully defined.
 *
 * @param repetition null where every level is 0
 * @param definition null where every level is the column's greatest
 * @param values with no nulls, in the form that {@link ValueEncoder} expects for the column's type
 * @param stored null unless it may go into the next file as the last one had it
 */
record Page(
        int rows,
        int slots,
        int @Nullable [] repetition,
        int @Nullable [] definition,
        Vector values,
        @Nullable Stored stored) {
    /** A page of version 1 with plain values, compressed. */
    record Stored(byte[] compressed, int bytes) {}

    Page(int rows, int slots, int @Nullable [] repetition, int @Nullable [] definition, Vector values) {
        this(rows, slots, repetition, definition, values, null);
    }
}
