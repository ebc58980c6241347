package dev.weir.formats.orc.write;

import java.io.IOException;
import java.util.List;

/** One sequence of a column's values in a stripe. */
interface OrcStream {
    /** Notes that a row group begins with the next value. */
    void mark();

    /** About what it would take in the file. */
    long fileBytes();

    long heapBytes();

    /** Ends it, and returns the streams that the file gets for it. */
    List<ByteStream> finish() throws IOException;
}
