package dev.weir.compaction.merge;

import dev.weir.compaction.select.Groups;
import dev.weir.ledger.replace.FileReplacer;
import dev.weir.ledger.replace.InputFile;
import dev.weir.ledger.table.Table;
import dev.weir.model.Location;
import dev.weir.model.pipeline.TableSpec;
import dev.weir.model.schema.Compression;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One group of files to merge.
 *
 * @param root of the table
 * @param compression null to keep the inputs'
 * @param deadline after which it is not begun
 */
public record MergeTask(
        String claimId,
        String partition,
        Location root,
        Location home,
        List<InputFile> inputs,
        @Nullable Compression compression,
        Instant deadline) {
    public static List<MergeTask> of(Table table, FileReplacer.Claim claim, Instant deadline) {
        TableSpec spec = table.spec();
        return Groups.of(claim.inputs(), spec.compaction().targetBytes()).stream()
                .map(group -> new MergeTask(
                        claim.id(),
                        claim.partition(),
                        table.location(),
                        claim.home(),
                        group,
                        spec.writtenBy() == TableSpec.Writer.PIPELINE ? spec.compression() : null,
                        deadline))
                .toList();
    }
}
