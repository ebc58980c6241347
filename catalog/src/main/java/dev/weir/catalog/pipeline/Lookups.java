package dev.weir.catalog.pipeline;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a pipeline file refers to, as it was when the file was first read. It travels with the file, so that all the
 * processes of a run agree, and need neither the files nor the metastore.
 */
record Lookups(Map<String, String> files, Map<String, ExistingTable> tables, Map<String, List<String>> pathNames)
        implements Serializable {
    Lookups() {
        this(new ConcurrentHashMap<>(), new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
    }
}
