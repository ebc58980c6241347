package dev.weir.ledger.table;

import dev.weir.ledger.Entry;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.TableState;
import dev.weir.ledger.replace.FileReplacer;
import dev.weir.model.Location;
import dev.weir.model.Time;
import dev.weir.model.schema.TableName;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How readers learn of a table's files. The ledger says which files a table has; a format makes that so for Hive, Spark
 * or Trino. One instance serves all the tables of a catalog, from several threads. {@code TableFormatContract} tests each.
 */
public interface TableFormat {
    /** A table as the catalog has it, with the id of the ledger that it was {@linkplain #claim claimed} for, if any. */
    record Registered(TableName name, Location location, Optional<String> ledgerId) {}

    /** False where tables are only paths. */
    boolean hasCatalog();

    Optional<Registered> find(TableName name);

    /** The tables that were claimed for a ledger, without their rejects. It may search the whole catalog, one database first. */
    Stream<Registered> findByLedger(String ledgerId, String firstDatabase);

    /** Refuses a table that a job cannot write as its settings ask. It writes nothing. */
    void check(Table table, TableState state) throws IOException;

    /** Creates the table and its rejects in the catalog, unless they are there. */
    void create(Table table);

    /** Comes before the entry that opens an epoch, and may be repeated. Adds the columns that are new in the settings. */
    void evolve(Table table, TableState state) throws IOException;

    /** Comes after that entry. Records the ledger's id in the catalog, and deletes what earlier epochs left unpublished. */
    void claim(Table table, TableState state, Entry.Open opening) throws IOException;

    FileLayout layout(Table table);

    /**
     * Shows readers the ledger's last entry, and signals what it sealed. It has one effect however often it is called, also
     * by two processes at once, or by one that was paused while others went on.
     *
     * @param since the first entry that this caller has published in a row; if it was paused, its signals since may be stale
     */
    void publish(Table table, Ledger ledger, long since) throws IOException;

    ReaderView view(Table table, Ledger ledger);

    /** For one run of compaction. Refuses a table whose files are not free to be replaced. */
    FileReplacer replacer(Table table, Ledger ledger, Time time) throws IOException;
}
