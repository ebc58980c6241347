package dev.weir.protocol;

import dev.weir.catalog.iceberg.connect.IcebergCatalog;
import dev.weir.catalog.iceberg.connect.StorageFileIO;
import dev.weir.model.schema.TableName;
import dev.weir.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;

/** An Iceberg catalog that keeps in memory which metadata file is each table's. All else is Iceberg's own, on disk. */
final class FakeIcebergCatalog {
    /** The calls that a process makes to the catalog's server. */
    interface Server {
        String currentMetadata(TableIdentifier table);

        boolean swapMetadata(TableIdentifier table, String expected, String next);
    }

    final Map<TableIdentifier, String> tables = new ConcurrentHashMap<>();
    /** Whether the client sends each commit twice, as one does whose first answer was lost. */
    boolean repeatsCommits;

    /** The files that have been reached through a table's {@code FileIO}. */
    final Set<String> opened = ConcurrentHashMap.newKeySet();

    private final Supplier<Storage> storage;
    private final Server server = new Server() {
        @Override
        public String currentMetadata(TableIdentifier table) {
            return tables.get(table);
        }

        @Override
        public boolean swapMetadata(TableIdentifier table, String expected, String next) {
            return expected == null
                    ? tables.putIfAbsent(table, next) == null
                    : tables.replace(table, expected, next) && !repeatsCommits;
        }
    };

    FakeIcebergCatalog(Supplier<Storage> storage) {
        this.storage = storage;
    }

    /** As one of Weir's processes reaches it. */
    IcebergCatalog connect(Faults faults) {
        return new IcebergCatalog(
                "the fake",
                () -> new Client(
                        faults.around(Server.class, server), faults.strikesMetadata() ? faults : Faults.none()));
    }

    /** As another engine reaches it. */
    Catalog direct() {
        return new Client(server, Faults.none());
    }

    Table load(TableName name) {
        return direct().loadTable(IcebergCatalog.identifier(name));
    }

    private final class Client extends BaseMetastoreCatalog implements SupportsNamespaces {
        private final Server calls;

        private final FileIO io;

        Client(Server calls, Faults faults) {
            this.calls = calls;
            this.io = new StorageFileIO(location -> {
                opened.add(location.toString());
                return faults.around(Storage.class, storage.get());
            });
        }

        @Override
        protected TableOperations newTableOps(TableIdentifier table) {
            return new BaseMetastoreTableOperations() {
                @Override
                protected String tableName() {
                    return table.toString();
                }

                @Override
                public FileIO io() {
                    return io;
                }

                @Override
                protected void doRefresh() {
                    refreshFromMetadataLocation(calls.currentMetadata(table));
                }

                @Override
                protected void doCommit(TableMetadata base, TableMetadata next) {
                    String file = writeNewMetadataIfRequired(base == null, next);
                    if (!calls.swapMetadata(table, base == null ? null : base.metadataFileLocation(), file)) {
                        requestRefresh();
                        throw new CommitFailedException("%s has changed", table);
                    }
                }
            };
        }

        @Override
        protected String defaultWarehouseLocation(TableIdentifier table) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<TableIdentifier> listTables(Namespace namespace) {
            return tables.keySet().stream()
                    .filter(table -> table.namespace().equals(namespace))
                    .toList();
        }

        @Override
        public boolean dropTable(TableIdentifier table, boolean purge) {
            return tables.remove(table) != null;
        }

        @Override
        public void renameTable(TableIdentifier from, TableIdentifier to) {
            tables.put(to, tables.remove(from));
        }

        @Override
        public List<Namespace> listNamespaces(Namespace parent) {
            return tables.keySet().stream()
                    .map(TableIdentifier::namespace)
                    .distinct()
                    .toList();
        }

        @Override
        public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
            return Map.of();
        }

        @Override
        public void createNamespace(Namespace namespace, Map<String, String> metadata) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean dropNamespace(Namespace namespace) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean setProperties(Namespace namespace, Map<String, String> properties) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean removeProperties(Namespace namespace, Set<String> properties) {
            throw new UnsupportedOperationException();
        }
    }
}
