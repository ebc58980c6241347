package dev.weir.model.schema;

import dev.weir.model.WeirException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Gathers the ways in which a stored table differs from the pipeline file, for one message that shows them all. */
public final class Differences {
    private final String holder;
    private final List<String> lines = new ArrayList<>();

    /** @param holder where the stored description is, such as "the ledger" */
    public Differences(String holder) {
        this.holder = holder;
    }

    public Differences compare(String what, Object stored, Object wanted) {
        if (!stored.equals(wanted)) {
            lines.add("  " + what + ": " + holder + " has " + stored + ", but the pipeline file has " + wanted);
        }
        return this;
    }

    /** Names only the first item that differs, as a table may have hundreds of columns. */
    public Differences compare(String what, List<String> stored, List<String> wanted) {
        int index = Arrays.mismatch(stored.toArray(), wanted.toArray());
        return index < 0 ? this : compare(what + ", item " + (index + 1), item(stored, index), item(wanted, index));
    }

    /** Lets columns be added at the end, and says why any other change cannot be made. */
    public Differences compareColumns(List<String> stored, List<String> wanted) {
        if (!Evolution.onlyAdds(stored, wanted)) {
            compare("columns", stored, wanted);
            lines.add("    " + Evolution.objection(stored, wanted));
        }
        return this;
    }

    public void refuseAny(TableName table) {
        refuseAny(table, "Change the pipeline file to match, or write a new table with another name and location.");
    }

    public void refuseAny(TableName table, String advice) {
        if (!lines.isEmpty()) {
            throw WeirException.usage("Table " + table + " exists and differs from the pipeline file:\n"
                    + String.join("\n", lines) + "\n" + advice);
        }
    }

    private static String item(List<String> items, int index) {
        return index < items.size() ? "\"" + items.get(index) + "\"" : "nothing";
    }
}
