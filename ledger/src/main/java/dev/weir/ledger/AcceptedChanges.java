package dev.weir.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What others have done to a table, and Weir has been told is meant.
 *
 * @param inherited by partition, the files that Weir did not write and whose rows it does not count
 * @param unmarked directories whose {@code _SUCCESS} is no longer vouched for
 * @param dropped partitions that need not be in the metastore
 * @param gaps the last that were accepted
 */
public record AcceptedChanges(
        SortedMap<String, FileSet> inherited, SortedSet<String> unmarked, SortedSet<String> dropped, List<Gap> gaps) {
    private static final int MAX_GAPS = 100;

    AcceptedChanges() {
        this(new TreeMap<>(), new TreeSet<>(), new TreeSet<>(), new ArrayList<>());
    }

    void add(Entry.Accept accept) {
        unmarked.addAll(accept.unmarked());
        dropped.addAll(accept.dropped());
        gaps.addAll(accept.gaps());
        gaps.subList(0, Math.max(0, gaps.size() - MAX_GAPS)).clear();
    }

    /** A partition that gets rows is registered and marked again, and so is the directory of its period. */
    void revive(String partition) {
        dropped.remove(partition);
        for (int end = partition.length(); end > 0 && !unmarked.isEmpty(); end = partition.lastIndexOf('/', end - 1)) {
            unmarked.remove(partition.substring(0, end));
        }
    }
}
