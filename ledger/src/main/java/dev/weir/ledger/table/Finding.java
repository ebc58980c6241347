package dev.weir.ledger.table;

import java.util.Locale;

/**
 * Something that is not as the ledger says.
 *
 * @param directory below the table or its rejects; empty for the ledger and for Kafka
 */
public record Finding(Kind kind, String directory, String message) {
    public enum Kind {
        LEDGER,
        /** The last entry has been written, and not all that it calls for has been done. */
        UNFINISHED,
        FILES,
        REJECT_FILES,
        CONTENT,
        SUCCESS,
        /** The catalog lacks a partition, or has it elsewhere. */
        CATALOG,
        KAFKA;

        @Override
        public String toString() {
            // The name that `verify --json` has always given it.
            return this == CATALOG ? "metastore" : name().toLowerCase(Locale.ROOT);
        }
    }
}
