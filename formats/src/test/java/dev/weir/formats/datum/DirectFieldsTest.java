package dev.weir.formats.datum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.formats.avro.AvroSchema;
import dev.weir.formats.vector.BytesVector;
import dev.weir.formats.vector.LongVector;
import dev.weir.formats.vector.StructVector;
import dev.weir.model.schema.Type;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fuzz tests hold the values to Avro's and Protobuf's own readers. These show which records take the quick way. */
class DirectFieldsTest {
    private static final Schema SCHEMA = new Schema.Parser()
            .parse(
                    """
            {"type": "record", "name": "R", "fields": [
              {"name": "s", "type": ["null", "string"]}, {"name": "n", "type": "long"}, {"name": "i", "type": "int"}]}
            """);

    private final StructVector batch =
            StructVector.of(((Type.Struct) Type.parse("struct<n:bigint,s:string>")).fields());
    private final Datum others = new Datum();
    private final DirectFields fields = new DirectFields(
            new AvroSchema(SCHEMA, null).layout().orElseThrow(), new int[] {1, 0, DirectFields.NONE}, others);

    @Test
    void textAndNumbersGoIntoTheirColumnsAndTheRestIntoTheDatum() {
        assertThat(read("0202610306")).isTrue();

        assertThat(((BytesVector) batch.field(1)).text(0)).isEqualTo("a");
        assertThat(((LongVector) batch.field(0)).get(0)).isEqualTo(-2);
        assertThat(others.names(0)).containsExactly("i");
        assertThat(others.number(1)).isEqualTo(3);
    }

    @Test
    void soDoesANull() {
        assertThat(read("000306")).isTrue();

        assertThat(batch.field(1).isNull(0)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"02026103", "020261030600", "0202ff0306", "040306"})
    void aRecordThatIsNotAsUsualLeavesNothingBehind(String record) {
        assertThat(read(record)).isFalse();

        assertThat(List.of(batch.field(0).size(), batch.field(1).size())).containsOnly(0);
    }

    @Test
    void itComesBackSoonAfterALongRunOfUnusualRecords() {
        IntStream.range(0, 100).forEach(record -> read("04"));

        assertThat(IntStream.range(0, 1000).takeWhile(record -> !read("000306")).count())
                .isBetween(1L, 256L);
        assertThat(read("000306")).isTrue();
    }

    private boolean read(String hex) {
        byte[] record = HexFormat.of().parseHex(hex);
        return fields.read(record, 0, record.length, batch);
    }
}
