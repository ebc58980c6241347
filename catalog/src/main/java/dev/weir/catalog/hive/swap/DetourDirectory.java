package dev.weir.catalog.hive.swap;

import static java.util.stream.Collectors.toSet;

import dev.weir.catalog.hive.plan.Detours;
import dev.weir.catalog.hive.plan.Plan;
import dev.weir.ledger.DataFile;
import dev.weir.ledger.table.Table;
import dev.weir.model.Location;
import dev.weir.storage.Storage;
import dev.weir.storage.TableDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A plan's detour directory, as it was when this was made. */
final class DetourDirectory {
    private final Storage storage;
    private final String planId;
    private final Location top;
    private final Location directory;
    private final List<Storage.Item> files = new ArrayList<>();
    private final List<Location> subdirectories = new ArrayList<>();

    DetourDirectory(Table table, String planId, String partition) throws IOException {
        this.storage = table.storage();
        this.planId = planId;
        this.top = Detours.directory(table.directory()).resolve(planId);
        this.directory = top.resolve(partition);
        gather(directory);
    }

    Location location() {
        return directory;
    }

    boolean holds(List<DataFile> outputs) {
        Set<String> names = files.stream().map(Storage.Item::name).collect(toSet());
        return outputs.stream().allMatch(output -> names.contains(output.name() + Plan.IN_DETOUR));
    }

    boolean hasStrangers() {
        return !strangers().isEmpty();
    }

    /** Copies home what other writers put here, under names that cannot be taken there. */
    void copyStrangersTo(Location home) throws IOException {
        if (hasStrangers()) {
            Set<Location> copied =
                    storage.dataFiles(home).stream().map(Storage.Item::location).collect(toSet());
            storage.copyAll(strangers().stream()
                    .map(file -> new Storage.Copy(
                            file.location(),
                            home.resolve("from-" + planId
                                    + file.location()
                                            .path()
                                            .substring(directory.path().length())
                                            .replace('/', '-')),
                            file.bytes()))
                    .filter(copy -> !copied.contains(copy.target()))
                    .toList());
        }
    }

    /** Deletes, by name, the files that were here. Returns how many. */
    int empty() throws IOException {
        storage.deleteAll(files.stream().map(Storage.Item::location).toList());
        for (Location subdirectory : subdirectories) {
            storage.deleteIfEmpty(subdirectory);
        }
        for (Location level = directory; top.contains(level); level = level.parent()) {
            storage.deleteIfEmpty(level);
        }
        return files.size();
    }

    private List<Storage.Item> strangers() {
        return files.stream()
                .filter(file -> !file.isHidden() && !file.name().endsWith(Plan.IN_DETOUR))
                .toList();
    }

    /** What is hidden may be another's work in progress, and is left alone but for a marker of success. */
    private void gather(Location place) throws IOException {
        for (Storage.Item item : storage.list(place)) {
            if (item.isDirectory() && !item.isHidden()) {
                gather(item.location());
                subdirectories.add(item.location());
            } else if (!item.isHidden() || item.name().equals(TableDirectory.SUCCESS)) {
                files.add(item);
            }
        }
    }
}
