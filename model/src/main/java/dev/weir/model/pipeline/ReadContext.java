package dev.weir.model.pipeline;

import dev.weir.model.schema.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What a table's part of the pipeline file may refer to.
 *
 * @param directory what relative paths are relative to
 */
record ReadContext(
        Path directory,
        boolean hasCatalog,
        ExistingTable.Lookup catalog,
        Optional<Input.Registry> registry,
        Lookups lookups) {
    /** @throws IllegalArgumentException with a message for the user */
    String file(String name) {
        return lookups.files().computeIfAbsent(name, absent -> {
            try {
                return Files.readString(directory.resolve(name)).replaceFirst("^\uFEFF", "");
            } catch (IOException failure) {
                throw new IllegalArgumentException(
                        "cannot read " + directory.resolve(name) + " as UTF-8 text ("
                                + failure.getClass().getSimpleName() + ")",
                        failure);
            }
        });
    }

    Optional<ExistingTable> existing(TableName name) {
        return Optional.ofNullable(lookups.tables().computeIfAbsent(name.toString(), absent -> catalog.describe(name)
                .orElse(null)));
    }
}
