package dev.weir.formats.scalar;

import dev.weir.formats.Rejection;
import dev.weir.formats.vector.Vector;

/** Parses text into values of one column type. */
public interface ScalarParser {
    /** Appends the value that {@code text[from, to)} spells, in valid UTF-8, to a vector of the parser's type. */
    void parse(byte[] text, int from, int to, Vector vector) throws Rejection;
}
