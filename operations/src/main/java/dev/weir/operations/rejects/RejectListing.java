package dev.weir.operations.rejects;

import static java.util.Comparator.comparing;

import dev.weir.formats.Reject;
import dev.weir.formats.Rejection;
import dev.weir.model.schema.RejectsSchema;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rejects that a table holds now, by the kind of their reason, the commonest first. */
public record RejectListing(String table, long rejects, List<Kind> reasons) {
    private static final int SHOWN_BYTES = 200;

    /** @param examples the first few */
    public record Kind(String reason, long rejects, LocalDate firstDay, LocalDate lastDay, List<Example> examples) {}

    /** @param value its start, as text */
    public record Example(String topic, int partition, long offset, String reason, String value) {}

    /** @param containing text that a reason must hold to be counted */
    public static RejectListing of(RejectFiles files, String containing, int examples) throws IOException {
        Map<String, Kind> kinds = new HashMap<>();
        for (String name : files.days()) {
            LocalDate day = RejectsSchema.day(name).orElseThrow();
            for (Storage.Item file : files.of(name)) {
                files.readIfPresent(file, reject -> {
                    if (reject.reason().contains(containing)) {
                        String reason = Rejection.kindOf(reject.reason());
                        Kind known = kinds.getOrDefault(reason, new Kind(reason, 0, day, day, new ArrayList<>()));
                        if (known.examples().size() < examples) {
                            known.examples().add(example(reject));
                        }
                        kinds.put(
                                reason, new Kind(reason, known.rejects() + 1, known.firstDay(), day, known.examples()));
                    }
                });
            }
        }
        return new RejectListing(
                files.table().name().toString(),
                kinds.values().stream().mapToLong(Kind::rejects).sum(),
                kinds.values().stream()
                        .sorted(comparing(Kind::rejects).reversed().thenComparing(Kind::reason))
                        .toList());
    }

    private static Example example(Reject reject) {
        String value = reject.shown(SHOWN_BYTES);
        return new Example(reject.topic(), reject.partition(), reject.offset(), reject.reason(), value);
    }
}
