package dev.weir.ingest.flink;

import dev.weir.ingest.job.JobSpec;
import dev.weir.ingest.read.ReadEvent;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A Kafka source that starts from the ledger's offsets. Flink's own trusts restored offsets and hides the consumer's
 * position. This one has no splits or state for Flink to restore; enumerator and readers exchange {@link Events}.
 */
final class LedgerSource implements Source<ReadEvent, LedgerSource.Nothing, LedgerSource.Nothing> {
    private static final long serialVersionUID = 1L;

    /** The empty placeholder for the split and the checkpoint that Flink's interface requires. */
    enum Nothing implements SourceSplit {
        INSTANCE;

        @Override
        public String splitId() {
            return name();
        }
    }

    private final JobSpec spec;

    LedgerSource(JobSpec spec) {
        this.spec = spec;
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<ReadEvent, Nothing> createReader(SourceReaderContext context) {
        return new FetchingReader(spec, context);
    }

    @Override
    public SplitEnumerator<Nothing, Nothing> createEnumerator(SplitEnumeratorContext<Nothing> context) {
        return new DispatchingEnumerator(spec, context);
    }

    @Override
    public SplitEnumerator<Nothing, Nothing> restoreEnumerator(
            SplitEnumeratorContext<Nothing> context, Nothing checkpoint) {
        return createEnumerator(context);
    }

    @Override
    public SimpleVersionedSerializer<Nothing> getSplitSerializer() {
        return new NothingSerializer();
    }

    @Override
    public SimpleVersionedSerializer<Nothing> getEnumeratorCheckpointSerializer() {
        return new NothingSerializer();
    }

    private static final class NothingSerializer implements SimpleVersionedSerializer<Nothing> {
        @Override
        public int getVersion() {
            return 1;
        }

        @Override
        public byte[] serialize(Nothing nothing) {
            return new byte[0];
        }

        @Override
        public Nothing deserialize(int version, byte[] serialized) {
            return Nothing.INSTANCE;
        }
    }
}
