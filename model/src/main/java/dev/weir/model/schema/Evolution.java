package dev.weir.model.schema;

import java.util.Arrays;
import java.util.List;

/** Which changes to a table's columns its old files survive. Only new columns at the end do, in both Hive and Spark. */
public final class Evolution {
    private Evolution() {}

    /** Whether columns are the stored ones, with or without more after them. Each is {@code name type}. */
    public static boolean onlyAdds(List<String> stored, List<String> wanted) {
        return wanted.size() >= stored.size()
                && wanted.subList(0, stored.size()).equals(stored);
    }

    /** Why the first change that is not an addition cannot be made. */
    public static String objection(List<String> stored, List<String> wanted) {
        int index = Arrays.mismatch(stored.toArray(), wanted.toArray());
        String name = nameIn(stored.get(index));
        int place = wanted.stream().map(Evolution::nameIn).toList().indexOf(name);
        if (place < 0) {
            return "Column " + name
                    + " cannot be dropped or renamed, as readers find the old files' values by that name. Keep it; where the key has a new name, use `from`.";
        }
        return place == index
                ? "Column " + name
                        + " cannot change its type, as Hive or Spark would fail on the old files, or misread them. Add a column of the new type at the end, with `from: "
                        + name + "`."
                : "Column " + name
                        + " cannot move, as Hive matches a partition's columns to the table's by their place. Add new columns at the end.";
    }

    private static String nameIn(String column) {
        return column.split(" ", 2)[0];
    }
}
