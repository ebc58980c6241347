package dev.weir.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;

/** A schema registry's read side on loopback, which can be taken down. Confluent's own is not on Maven Central. */
final class Registry implements AutoCloseable {
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final List<Schema> schemas = new CopyOnWriteArrayList<>();
    private volatile boolean isDown;

    Registry() throws IOException {
        server.createContext("/schemas/ids/", exchange -> {
            int index = Integer.parseInt(exchange.getRequestURI().getPath().replaceAll(".*/", "")) - 1;
            boolean isKnown = index < schemas.size();
            // A proxy's answer for a service that it has lost.
            String body = isDown
                    ? "{\"message\":\"no route\"}"
                    : isKnown
                            ? "{\"schema\":"
                                    + TextNode.valueOf(schemas.get(index).toString()) + "}"
                            : "{\"error_code\":40403}";
            exchange.getResponseHeaders().add("Content-Type", "application/vnd.schemaregistry.v1+json");
            exchange.sendResponseHeaders(isKnown && !isDown ? 200 : 404, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.close();
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    void setDown(boolean down) {
        isDown = down;
    }

    /** Registers the schema of a record with these fields, and frames a record of it. */
    byte[] frame(String fields, Object... values) throws IOException {
        schemas.add(schema(fields));
        byte[] datum = encode(fields, values);
        return ByteBuffer.allocate(5 + datum.length)
                .put((byte) 0)
                .putInt(schemas.size())
                .put(datum)
                .array();
    }

    static Schema schema(String fields) {
        return new Schema.Parser()
                .parse("{\"type\":\"record\",\"name\":\"Event\",\"fields\":[" + fields.replace('\'', '"') + "]}");
    }

    static byte[] encode(String fields, Object... values) throws IOException {
        GenericRecord record = new GenericData.Record(schema(fields));
        IntStream.range(0, values.length).forEach(i -> record.put(i, values[i]));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new GenericDatumWriter<>(record.getSchema())
                .write(record, EncoderFactory.get().directBinaryEncoder(out, null));
        return out.toByteArray();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
