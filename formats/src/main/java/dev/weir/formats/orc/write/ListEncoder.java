package dev.weir.formats.orc.write;

import dev.weir.formats.vector.ListVector;
import dev.weir.formats.vector.Vector;
import java.io.IOException;
import java.util.List;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.ColumnStatisticsImpl;

/** Arrays and maps: their lengths here, and their elements, or keys and values, in columns of their own. */
final class ListEncoder implements OrcEncoder {
    private final List<OrcColumn> children;
    private final RunStream lengths;

    ListEncoder(List<OrcColumn> children, Workspace workspace) {
        this.children = children;
        this.lengths = new RunStream(OrcProto.Stream.Kind.LENGTH, IntegerRuns.UNSIGNED, workspace);
    }

    @Override
    public void write(Vector vector, int[] rows, ColumnStatisticsImpl statistics) throws IOException {
        ListVector list = (ListVector) vector;
        long[] sizes = new long[rows.length];
        for (int i = 0; i < rows.length; i++) {
            sizes[i] = (long) list.end(rows[i]) - list.start(rows[i]);
        }
        lengths.write(sizes);
        // The rows that were left out are null, and have no elements.
        int[] elements = OrcColumn.range(list.start(rows[0]), list.end(rows[rows.length - 1]));
        if (children.size() == 1) {
            children.get(0).write(list.elements(), elements);
        } else {
            new StructEncoder(children).write(list.elements(), elements, statistics);
        }
    }

    @Override
    public List<OrcStream> streams() {
        return List.of(lengths);
    }
}
