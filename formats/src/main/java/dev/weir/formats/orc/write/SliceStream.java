package dev.weir.formats.orc.write;

import dev.weir.formats.vector.BytesVector;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.orc.OrcProto;

/** Byte strings end to end, and beside them their lengths. */
final class SliceStream implements OrcStream {
    private final ByteStream bytes;
    private final RunStream lengths;

    SliceStream(OrcProto.Stream.Kind kind, Workspace workspace) {
        bytes = new ByteStream(kind, workspace);
        lengths = new RunStream(OrcProto.Stream.Kind.LENGTH, IntegerRuns.UNSIGNED, workspace);
    }

    /** Values that lie one after another are copied at once. */
    void write(BytesVector values, int[] rows) throws IOException {
        long[] sizes = new long[rows.length];
        int from = 0;
        int to = 0;
        for (int i = 0; i < rows.length; i++) {
            if (values.start(rows[i]) != to) {
                bytes.write(values.bytes(), from, to);
                from = values.start(rows[i]);
            }
            to = values.end(rows[i]);
            sizes[i] = values.length(rows[i]);
        }
        bytes.write(values.bytes(), from, to);
        lengths.write(sizes);
    }

    @Override
    public void mark() {
        bytes.mark();
        lengths.mark();
    }

    @Override
    public long fileBytes() {
        return bytes.fileBytes() + lengths.fileBytes();
    }

    @Override
    public long heapBytes() {
        return bytes.heapBytes() + lengths.heapBytes();
    }

    @Override
    public List<ByteStream> finish() throws IOException {
        return Stream.concat(bytes.finish().stream(), lengths.finish().stream()).toList();
    }
}
