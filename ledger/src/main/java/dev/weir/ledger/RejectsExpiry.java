package dev.weir.ledger;

import dev.weir.model.Location;
import dev.weir.storage.Json;
import dev.weir.storage.Storage;
import dev.weir.storage.TableDirectory;
import java.io.IOException;
import java.time.LocalDate;

/** Written before the rejects of earlier days are deleted, so that expired files do not look lost. */
public record RejectsExpiry(LocalDate before) {
    public static RejectsExpiry read(Storage storage, TableDirectory table) throws IOException {
        return Json.read(storage, file(table), RejectsExpiry.class).orElse(new RejectsExpiry(LocalDate.EPOCH));
    }

    public void write(Storage storage, TableDirectory table) throws IOException {
        storage.put(file(table), Json.write(this));
    }

    private static Location file(TableDirectory table) {
        return table.compactions().resolve("rejects-expiry.json");
    }
}
