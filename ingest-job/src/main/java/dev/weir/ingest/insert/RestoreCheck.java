package dev.weir.ingest.insert;

import dev.weir.ledger.Entry;
import dev.weir.ledger.LastBatch;
import dev.weir.ledger.TableState;
import dev.weir.ledger.table.Table;
import dev.weir.model.Location;
import dev.weir.model.WeirException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Holds what Flink restored against the ledger. */
record RestoreCheck(Table table, TableState state, CommitPolicy terms) {
    /**
     * The restored batches that are still to be committed.
     *
     * @throws WeirException if going on would repeat or drop rows
     */
    List<Batch> due(Optional<CommitterState> restored) throws IOException {
        Optional<LastBatch> last = state.lastBatch();
        if (restored.isEmpty()) {
            return last.filter(batch -> !batch.isFinal()).isEmpty()
                    ? List.of()
                    : refuse(
                            "a job that has not finished wrote it, and this one starts with none of that job's state, so it could repeat or drop rows");
        }
        CommitterState saved = restored.get();
        if (!state.opening().map(Entry.Open::ledgerId).equals(Optional.of(saved.ledgerId()))) {
            return refuse("the restored checkpoint is of another ledger, so the rows before it are not in this table");
        }
        List<Batch> pending = saved.pending().stream().filter(Batch::matters).toList();
        int done = last.map(batch -> pending.stream().map(Batch::id).toList().indexOf(batch.id()) + 1)
                .orElse(0);
        if (done == 0 && !last.map(LastBatch::id).equals(Optional.ofNullable(saved.base()))) {
            return refuse(
                    "the restored checkpoint is not the one that it was last committed from, so rows would be repeated or dropped");
        }
        List<Batch> due = pending.subList(done, pending.size());
        for (Batch batch : due) {
            for (Location file : table.layout().unpublished(batch.files(), batch.rejectFiles())) {
                if (!table.storage().exists(file)) {
                    return refuse(
                            "files of the restored checkpoint are gone from staging, so their rows would be dropped");
                }
            }
        }
        return due;
    }

    private List<Batch> refuse(String reason) {
        long entry = state.lastBatch().map(LastBatch::entry).orElse(0L);
        if (Objects.equals(terms.continueAfter(), entry)) {
            return List.of();
        }
        throw WeirException.data("Weir will not write table " + table.name() + ": " + reason
                + ". Resume from the job's latest checkpoint or, to go on all the same, give the table the option 'continue-after' = '"
                + entry + "'.");
    }
}
