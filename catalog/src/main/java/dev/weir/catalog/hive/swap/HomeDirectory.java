package dev.weir.catalog.hive.swap;

import static java.util.stream.Collectors.toMap;

import dev.weir.catalog.hive.plan.Plan;
import dev.weir.ledger.replace.InputFile;
import dev.weir.ledger.table.Table;
import dev.weir.storage.FileNames;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/** The files that readers would find in a plan's home, as they were when this was made. */
final class HomeDirectory {
    private final Storage storage;
    private final Plan plan;
    private final Map<String, Storage.Item> files;

    HomeDirectory(Table table, Plan plan) throws IOException {
        this.storage = table.storage();
        this.plan = plan;
        this.files = storage.dataFiles(plan.home()).stream().collect(toMap(Storage.Item::name, item -> item));
    }

    boolean holdsInputs() {
        return plan.inputs().stream().allMatch(this::holds);
    }

    boolean holdsAnyInput() {
        return plan.inputs().stream().anyMatch(this::holds);
    }

    boolean holdsOutputs() {
        return plan.outputs().stream().allMatch(output -> files.containsKey(output.name()));
    }

    boolean hasStrangers() {
        return files.keySet().stream().anyMatch(name -> FileNames.crc32c(name).isEmpty());
    }

    boolean hasStrangersSinceClaim() {
        return files.values().stream()
                .anyMatch(file -> FileNames.crc32c(file.name()).isEmpty()
                        && file.modified().isAfter(plan.terms().claimedAt()));
    }

    /** The files that the plan does not replace. */
    Collection<Storage.Item> others() {
        Map<String, Storage.Item> others = new TreeMap<>(files);
        plan.inputs().forEach(input -> others.remove(input.name()));
        return others.values();
    }

    void deleteInputs() throws IOException {
        storage.deleteAll(plan.inputs().stream()
                .filter(this::holds)
                .map(input -> plan.home().resolve(input.name()))
                .toList());
    }

    void deleteOutputs() throws IOException {
        storage.deleteAll(plan.outputs().stream()
                .map(output -> plan.home().resolve(output.name()))
                .toList());
    }

    private boolean holds(InputFile input) {
        Storage.Item file = files.get(input.name());
        return file != null && InputFile.of(file).equals(input);
    }
}
