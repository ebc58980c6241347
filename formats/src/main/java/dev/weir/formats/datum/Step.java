package dev.weir.formats.datum;

import dev.weir.formats.Rejection;

/** Reads one value of a schema, and adds it to a datum. */
public interface Step {
    void run(BinaryInput in, Datum datum) throws Rejection;
}
