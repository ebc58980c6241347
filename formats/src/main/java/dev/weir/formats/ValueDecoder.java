package dev.weir.formats;

import dev.weir.formats.vector.StructVector;
import java.util.List;
import java.util.Map;

/** Turns a record's value into one row. An instance serves one thread. */
public interface ValueDecoder {
    /** A longer value is a reject. This is eight times what Kafka takes by default. */
    int MAX_RECORD_BYTES = 8 << 20;

    /**
     * Fills the fields that come from the value {@code bytes[from, to)}, and ends the row. The other fields have been
     * filled. Unless it returns true, the caller drops what was appended.
     *
     * @return false for a record that is meant to be no row, such as a header line
     */
    boolean decode(byte[] bytes, int from, int to, StructVector batch) throws Rejection;

    /** How often each key that no column has was seen since the last call. */
    Map<String, Long> takeUnknownKeys();

    /** Some keys of the last record, if it had keys and no column read any of them, though some column reads keys. */
    List<String> keysIfNoneIsRead();

    /** How many values the last row has in its arrays and maps. */
    int nestedValues();
}
