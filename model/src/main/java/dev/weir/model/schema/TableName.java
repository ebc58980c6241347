package dev.weir.model.schema;

/** A table's name in the catalog. A table that is only a path has one too, for messages and {@code --table}. */
public record TableName(String database, String table) {
    public TableName {
        database = Column.checkName(database);
        table = Column.checkName(table);
    }

    /** Reads {@code db.table}, or a bare {@code table} in the database {@code default}. */
    public static TableName parse(String text) {
        int dot = text.indexOf('.');
        return dot < 0
                ? new TableName("default", text)
                : new TableName(text.substring(0, dot), text.substring(dot + 1));
    }

    public TableName rejects() {
        return new TableName(database, table + "_rejects");
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
