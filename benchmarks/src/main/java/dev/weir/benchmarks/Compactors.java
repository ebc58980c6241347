package dev.weir.benchmarks;

import java.io.IOException;
import java.util.List;

/** A table of small files in one format, and each contender's way of merging them. */
interface Compactors {
    /** The table that is never merged. */
    String BEFORE = "before";

    long TARGET_BYTES = 256L << 20;

    /** Each merges a copy of the table, under this name. */
    Cost weir(String table, List<String> javaOptions) throws IOException;

    Cost spark(String table, List<String> javaOptions) throws IOException;

    String nameInSpark(String table);

    int files();
}
