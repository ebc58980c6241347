package dev.weir.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.formats.Damage;
import dev.weir.formats.Rejection;
import dev.weir.formats.Samples;
import dev.weir.formats.Spelling;
import dev.weir.formats.VectorValues;
import dev.weir.formats.scalar.Scalars;
import dev.weir.formats.vector.StructVector;
import dev.weir.model.pipeline.Field;
import dev.weir.model.schema.Column;
import dev.weir.model.schema.FileFormat;
import dev.weir.model.schema.Type;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonDecoderPropertyTest {
    private static final Scalars SCALARS = new Scalars(ZoneOffset.UTC, FileFormat.PARQUET);
    private static final ObjectMapper JACKSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    @Test
    void readsWhatJacksonWrites() throws Exception {
        for (int seed = 0; seed < 500; seed++) {
            Samples samples = new Samples(seed);
            Type.Struct type = samples.struct(3);
            JsonDecoder decoder =
                    new JsonDecoder(type.fields().stream().map(Field::of).toList(), SCALARS);
            StructVector batch = StructVector.of(type.fields());
            for (int row = 0; row < 30; row++) {
                List<Object> values = samples.row(type);
                byte[] record = new Spelling(samples.random()).of(type, values);
                // A record is a slice of a fetch, whose neighbouring bytes must not matter.
                byte[] fetch = new byte[record.length + 3 + row % 9];
                Arrays.fill(fetch, (byte) (row % 2 == 0 ? '"' : '7'));
                System.arraycopy(record, 0, fetch, 3, record.length);
                decoder.decode(fetch, 3, 3 + record.length, batch);
                assertThat(VectorValues.of(type, batch, row))
                        .as("seed %d: %s", seed, new String(record, UTF_8))
                        .isEqualTo(values);
            }
        }
    }

    @Test
    void agreesWithJacksonOnWhichDamagedRecordsAreJsonAndKeepsItsBatchWhole() throws Exception {
        int rejects = 0;
        for (int seed = 0; seed < 300; seed++) {
            Samples samples = new Samples(seed);
            Type.Struct type = samples.struct(2);
            JsonDecoder typed =
                    new JsonDecoder(type.fields().stream().map(Field::of).toList(), SCALARS);
            List<Column> none = List.of(Column.parse("absent STRING"));
            JsonDecoder syntaxOnly =
                    new JsonDecoder(none.stream().map(Field::of).toList(), SCALARS);
            StructVector batch = StructVector.of(type.fields());
            for (int trial = 0; trial < 100; trial++) {
                List<Object> values = samples.row(type);
                byte[] clean = new Spelling(samples.random()).of(type, values);
                byte[] damaged = Damage.to(clean, samples.random());
                String shown = "seed " + seed + ": " + new String(damaged, UTF_8);
                boolean isJson = isJsonObject(damaged);
                assertThat(accepts(syntaxOnly, damaged, StructVector.of(none)))
                        .as(shown)
                        .isEqualTo(isJson);
                if (accepts(typed, damaged, batch)) {
                    assertThat(isJson).as(shown).isTrue();
                } else {
                    rejects++;
                }
                typed.decode(clean, 0, clean.length, batch);
                assertThat(VectorValues.of(type, batch, batch.size() - 1))
                        .as(shown)
                        .isEqualTo(values);
            }
        }
        assertThat(rejects).isBetween(10_000, 29_000);
    }

    /** Jackson's parser of bytes lets bad UTF-8 pass, and that of text takes some Chinese characters for hex digits. */
    private static boolean isJsonObject(byte[] record) {
        try {
            JACKSON.readTree(record);
            return JACKSON.readTree(
                            UTF_8.newDecoder().decode(ByteBuffer.wrap(record)).toString())
                    .isObject();
        } catch (IOException malformed) {
            return false;
        }
    }

    private static boolean accepts(JsonDecoder decoder, byte[] record, StructVector batch) {
        int rows = batch.size();
        try {
            return decoder.decode(record, 0, record.length, batch);
        } catch (Rejection rejection) {
            batch.truncate(rows);
            return false;
        }
    }
}
