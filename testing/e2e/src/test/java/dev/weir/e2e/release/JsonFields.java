package dev.weir.e2e.release;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Lists the fields of a report as Weir's own mapper would write them, those that may be left out too. */
final class JsonFields {
    private final Class<?> writer;
    private final ObjectMapper mapper;

    /** @param writer the class that writes Weir's JSON */
    JsonFields(Class<?> writer) throws ReflectiveOperationException {
        Field field = writer.getDeclaredField("MAPPER");
        field.setAccessible(true);
        this.writer = writer;
        this.mapper = (ObjectMapper) field.get(null);
    }

    /** Each as {@code .path type}, or for each value of an enum as {@code .path = value}. */
    List<String> of(Class<?> record) throws IOException, ReflectiveOperationException {
        byte[] empty = (byte[]) writer.getMethod("write", Object.class).invoke(null, Map.of());
        List<String> fields =
                new ArrayList<>(List.of(".version = " + mapper.readTree(empty).get("version")));
        add("", mapper.constructType(record), fields);
        return fields;
    }

    private void add(String path, JavaType type, List<String> fields) {
        BeanDescription bean = mapper.getSerializationConfig().introspect(type);
        if (type.isContainerType()) {
            add(path + (type.isMapLikeType() ? ".*" : "[]"), type.getContentType(), fields);
        } else if (type.isEnumType()) {
            for (Object value : type.getRawClass().getEnumConstants()) {
                fields.add(path + " = " + mapper.convertValue(value, String.class));
            }
        } else if (type.isRecordType() && bean.findJsonValueAccessor() == null) {
            bean.findProperties()
                    .forEach(property -> add(path + "." + property.getName(), property.getPrimaryType(), fields));
        } else if (type.hasRawClass(boolean.class) || type.hasRawClass(Boolean.class)) {
            fields.add(path + " boolean");
        } else {
            fields.add(path + (type.isPrimitive() || type.isTypeOrSubTypeOf(Number.class) ? " number" : " string"));
        }
    }
}
