package dev.weir.formats.orc.write;

import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.Dictionary;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.ColumnStatisticsImpl;

/** Text as ids in a dictionary. ORC stores the dictionary sorted, so the ids are held until the stripe ends. */
final class DictionaryStream implements OrcStream {
    private final Workspace workspace;
    private final Dictionary.OfBytes dictionary = new Dictionary.OfBytes();
    private final BytesVector entries = dictionary.entries();
    private final List<Integer> marks = new ArrayList<>();
    private int[] ids = new int[0];
    private int count;
    private long textBytes;
    /** How often each entry came in the current call. */
    private int[] tallies = new int[0];

    DictionaryStream(Workspace workspace) {
        this.workspace = workspace;
    }

    void write(BytesVector values, int[] rows, ColumnStatisticsImpl statistics) {
        if (ids.length < count + rows.length) {
            ids = Arrays.copyOf(ids, count + count / 2 + rows.length);
        }
        if (tallies.length < entries.size() + rows.length) {
            tallies = new int[2 * entries.size() + rows.length];
        }
        int first = count;
        for (int row : rows) {
            int id = dictionary.idOf(values.bytes(), values.start(row), values.end(row));
            ids[count++] = id;
            tallies[id]++;
            textBytes += values.length(row);
        }
        for (int i = first; i < count; i++) {
            int id = ids[i];
            if (tallies[id] > 0) {
                TextStatistics.add(entries, id, tallies[id], statistics);
                tallies[id] = 0;
            }
        }
    }

    int count() {
        return count;
    }

    /** Of all values, repeats included. */
    long textBytes() {
        return textBytes;
    }

    BytesVector entries() {
        return entries;
    }

    /** The ids of each row group so far. */
    List<int[]> groups() {
        return IntStream.range(0, marks.size())
                .mapToObj(group -> Arrays.copyOfRange(
                        ids, marks.get(group), group + 1 < marks.size() ? marks.get(group + 1) : count))
                .toList();
    }

    @Override
    public void mark() {
        marks.add(count);
    }

    @Override
    public long fileBytes() {
        return entries.usedBytes() + (long) count * (entries.size() <= 1 << 8 ? 1 : entries.size() <= 1 << 16 ? 2 : 3);
    }

    @Override
    public long heapBytes() {
        return dictionary.allocatedBytes() + (long) Integer.BYTES * ids.length + (long) Integer.BYTES * tallies.length;
    }

    @Override
    public List<ByteStream> finish() throws IOException {
        int[] sorted = IntStream.range(0, entries.size())
                .boxed()
                .sorted(entries::compare)
                .mapToInt(id -> id)
                .toArray();
        int[] ranks = new int[sorted.length];
        IntStream.range(0, sorted.length).forEach(rank -> ranks[sorted[rank]] = rank);
        RunStream ranked = new RunStream(OrcProto.Stream.Kind.DATA, IntegerRuns.UNSIGNED, workspace);
        for (int[] group : groups()) {
            long[] values = new long[group.length];
            for (int i = 0; i < group.length; i++) {
                values[i] = ranks[group[i]];
            }
            ranked.mark();
            ranked.write(values);
        }
        SliceStream text = new SliceStream(OrcProto.Stream.Kind.DICTIONARY_DATA, workspace);
        text.write(entries, sorted);
        return Stream.concat(ranked.finish().stream(), text.finish().stream()).toList();
    }
}
