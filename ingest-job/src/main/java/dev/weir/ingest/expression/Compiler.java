package dev.weir.ingest.expression;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/**
 * Has Flink's planner compile one expression, to be called outside any job. The planner does that only for a function
 * that it is planning, so this poses as one.
 */
public final class Compiler extends ScalarFunction implements SpecializedFunction {
    private static final long serialVersionUID = 1L;

    /** Planning takes seconds, and each writer, epoch and restart asks for the same. */
    private static final Map<Request, ExpressionEvaluator> COMPILED = new ConcurrentHashMap<>();

    record Request(String sql, DataType result, Map<String, DataType> arguments, ZoneId zone) {}

    private final transient Request request;
    private transient @Nullable ExpressionEvaluator evaluator;

    private Compiler(Request request) {
        this.request = request;
    }

    /** A handle for one thread, which takes the arguments as an array. Text comes back as a String: Flink cannot return its own form of that here. */
    static MethodHandle compile(Request request) throws IOException, ClassNotFoundException {
        ClassLoader loader = Compiler.class.getClassLoader();
        return InstantiationUtil.clone(COMPILED.computeIfAbsent(request, Compiler::plan), loader)
                .open(new FunctionContext(null, loader, new Configuration()))
                .asType(MethodType.genericMethodType(request.arguments().size()))
                .asSpreader(Object[].class, request.arguments().size());
    }

    /** The call that is planned, and never made. */
    public int eval(Integer value) {
        return value;
    }

    @Override
    public boolean isDeterministic() {
        return false;
    }

    @Override
    public UserDefinedFunction specialize(SpecializedContext context) {
        evaluator = context.createEvaluator(
                "CAST((" + request.sql() + "\n) AS "
                        + request.result().getLogicalType().asSerializableString() + ")",
                request.result().equals(DataTypes.STRING())
                        ? request.result()
                        : DataTypeUtils.toInternalDataType(request.result()),
                request.arguments().entrySet().stream()
                        .map(argument -> DataTypes.FIELD(
                                argument.getKey(), DataTypeUtils.toInternalDataType(argument.getValue())))
                        .toArray(DataTypes.Field[]::new));
        return this;
    }

    private static ExpressionEvaluator plan(Request request) {
        // An environment of its own, since a cluster's refuses to be used twice.
        TableEnvironment tables = org.apache.flink.table.api.bridge.java.StreamTableEnvironment.create(
                new StreamExecutionEnvironment(new Configuration()),
                EnvironmentSettings.newInstance()
                        .withClassLoader(Compiler.class.getClassLoader())
                        .build());
        tables.getConfig()
                .set(TableConfigOptions.LOCAL_TIME_ZONE, request.zone().getId());

        Compiler compiler = new Compiler(request);
        tables.createTemporarySystemFunction("compiler", compiler);
        tables.explainSql("SELECT compiler(n) FROM (VALUES (1), (2)) AS numbers(n)");
        return requireNonNull(compiler.evaluator);
    }
}
