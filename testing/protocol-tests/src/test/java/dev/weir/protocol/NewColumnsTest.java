package dev.weir.protocol;

import static dev.weir.protocol.Life.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ledger.AddedColumn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NewColumnsTest {
    @TempDir
    Path directory;

    private Life life;

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void aNewFieldIsAColumnFromTheRecordThatBroughtIt(Life.Format format) throws IOException {
        life = new Life(directory, format, "schema-changes: add");

        life.commit(
                row(0, "10:10", "\"empty\":null"),
                row(1, "10:20", "\"Total Price\":2.5,\"city\":\"Oslo\""),
                row(2, "10:30", "\"paid\":true,\"user\":{\"age\":3},\"tags\":[\"a\"],\"city\":\"Lima\""));

        assertThat(life.world.state().addedColumns())
                .extracting(column -> column.name() + " " + column.type())
                .containsExactlyInAnyOrder(
                        "total_price double",
                        "city string",
                        "paid boolean",
                        "user struct<age:bigint>",
                        "tags array<string>");
        assertThat(life.read("city")).containsExactlyInAnyOrder("null", "Oslo", "Lima");
        assertThat(life.read("total_price")).containsExactlyInAnyOrder("null", "2.5", "null");
        life.verify();
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    void addedColumnsOutlastRestartsAndTheUsersOwnEdits(Life.Format format) throws IOException {
        life = new Life(directory, format, "schema-changes: add");
        life.commit(row(0, "10:10", "\"city\":\"Oslo\""));

        life.edit("ts TIMESTAMP]", "ts TIMESTAMP, mine INT]").commit(row(1, "10:20", "\"city\":\"Lima\",\"mine\":4"));
        life.reload(Faults.none(), "10", "11");
        life.erase(Faults.none(), "city", "Oslo");
        life.finish();

        assertThat(life.read("city")).containsExactly("Lima");
        assertThat(life.read("mine")).containsExactly("4");
        life.verify();
    }

    @Test
    void anIcebergTableDecidesOnAColumnThatItHasOrHasDropped() throws IOException {
        life = new Life(directory, Life.Format.ICEBERG, "schema-changes: add");
        life.commit(row(0, "10:10", "\"junk\":1"));
        life.world
                .iceberg
                .load(life.world.table.name())
                .updateSchema()
                .deleteColumn("junk")
                .addColumn("price", Types.IntegerType.get())
                .commit();

        life.commit(row(1, "10:20", "\"price\":5"));

        assertThat(life.world.state().addedColumns()).containsExactly(new AddedColumn("price", "int", "price", null));
        assertThat(life.read("price")).containsExactlyInAnyOrder("null", "5");
        life.verify();
    }

    @Test
    void aTypeComesFromTheRecordsSchema() throws IOException {
        life = new Life(directory, Life.Format.HIVE, "schema-changes: add");

        life.commit(
                """
        {"schema": {"type": "struct", "fields": [
          {"field": "id", "type": "int64"}, {"field": "ts", "type": "string"}, {"field": "small", "type": "int16"},
          {"field": "amount", "type": "struct", "name": "io.debezium.data.VariableScaleDecimal",
           "fields": [{"field": "scale", "type": "int32"}, {"field": "value", "type": "bytes"}]},
          {"field": "sizes", "type": "array", "items": {"type": "float"}},
          {"field": "place", "type": "struct", "fields": [{"field": "zip-code", "type": "string"}]}]},
         "payload": {"id": 0, "ts": "2026-01-31T10:10:00Z", "small": 1, "amount": {"scale": 1, "value": "fQ=="}, "sizes": [1], "place": {"zip-code": "7"}}}
        """);

        assertThat(life.world.state().addedColumns())
                .extracting(AddedColumn::type)
                .containsExactly("int", "string", "array<float>", "string");
        assertThat(life.read("amount")).containsExactly("12.5");
        life.verify();
    }

    @Test
    void pastTheLimitKeysAreOnlyCounted() throws IOException {
        life = new Life(directory, Life.Format.HIVE, "schema-changes: add");

        life.commit(IntStream.range(0, AddedColumn.LIMIT + 30)
                .mapToObj(id -> row(id, "10:10", "\"user_" + id + "\":1"))
                .toArray(String[]::new));

        assertThat(life.world.state().addedColumns()).hasSize(AddedColumn.LIMIT);
        assertThat(life.world.state().unknownKeys()).hasSize(30);
        assertThat(life.world.query()).hasSize(AddedColumn.LIMIT + 30);
        life.verify();
    }

    @ParameterizedTest
    @EnumSource(Life.Format.class)
    @Tag(Sweep.TAG)
    void aJobThatCrashesBeforeSomeCallStoresEachValueOnce(Life.Format format) throws IOException {
        Sweep.over(call -> {
            life = new Life(directory, format, "schema-changes: add");
            life.commit(row(0, "10:10", ""));
            life.world.kafka.send(0, row(1, "10:20", ""));
            life.world.kafka.send(0, row(2, "10:30", "\"city\":\"Oslo\""));
            life.allowAnswers(IntStream.rangeClosed(1, 4)
                    .mapToObj(rows -> LongStream.range(0, rows).boxed().toList())
                    .toList());
            Faults faults = Sweep.crashAt(call);
            Faults.surviving(() -> {
                life.world.startJob(faults).advance();
                life.world.startJob(faults).advance();
            });

            life.assertAnswerIsAllowed();
            life.edit("", "").commit(row(3, "10:40", "\"city\":\"Lima\""));

            assertThat(life.read("city")).containsExactlyInAnyOrder("null", "null", "Oslo", "Lima");
            life.verify();
            return faults;
        });
    }
}
