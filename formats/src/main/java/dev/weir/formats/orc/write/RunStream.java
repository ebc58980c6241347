package dev.weir.formats.orc.write;

import dev.weir.formats.bytes.ByteSink;
import java.io.IOException;
import java.util.List;
import org.apache.orc.OrcProto;

/** Whole numbers in one of ORC's run-length encodings. No run spans two calls, so a row group always begins one. */
final class RunStream implements OrcStream {
    interface Runs {
        void encode(long[] values, ByteSink out);
    }

    private final ByteStream bytes;
    private final Runs runs;
    private final Workspace workspace;

    RunStream(OrcProto.Stream.Kind kind, Runs runs, Workspace workspace) {
        this.bytes = new ByteStream(kind, workspace);
        this.runs = runs;
        this.workspace = workspace;
    }

    void write(long[] values) throws IOException {
        ByteSink out = workspace.newBuffer();
        runs.encode(values, out);
        bytes.write(out);
    }

    @Override
    public void mark() {
        bytes.markInside(List.of(0L));
    }

    /** For values that are eight bits each: the group begins at this one of the next value's. */
    void markAtBit(int bit) {
        bytes.markInside(List.of(0L, (long) bit));
    }

    @Override
    public long fileBytes() {
        return bytes.fileBytes();
    }

    @Override
    public long heapBytes() {
        return bytes.heapBytes();
    }

    @Override
    public List<ByteStream> finish() throws IOException {
        return bytes.finish();
    }
}
