import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.SqlDialect;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.catalog.hive.HiveCatalog;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.ql.Driver;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.processors.CommandProcessorResponse;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Real Flink's half of the interoperability tests: FlinkSide CONF_DIR STEPS.json RESULTS.json.
 *
 * <p>A step is `name: [action, database, argument...]`. Its result is `name: {"value": ...}` or `name: {"error": ...}`,
 * so that one JVM serves many tests and each fails on its own.
 */
public class FlinkSide {
  /** Named here so that they are compiled with this file. */
  static final List<Class<?>> LOADED_BY_NAME = List.of(Shout.class, UrlSystemLoader.class);

  private final HiveCatalog catalog;
  private final TableEnvironment flink = TableEnvironment.create(EnvironmentSettings.inStreamingMode());

  private FlinkSide(String confDir) {
    catalog = new HiveCatalog("hive", "default", confDir);
    flink.registerCatalog("hive", catalog);
    flink.useCatalog("hive");
    flink.getConfig().set("parallelism.default", "1");
    // A job's cluster opens these ports.
    flink.getConfig().set("rest.bind-address", "127.0.0.1");
    flink.getConfig().set("jobmanager.bind-host", "127.0.0.1");
    flink.getConfig().set("taskmanager.bind-host", "127.0.0.1");
  }

  /** Runs the statements, each to its end, and returns the rows of the last. */
  private List<String> run(SqlDialect dialect, List<String> statements) throws Exception {
    flink.getConfig().setSqlDialect(dialect);
    List<String> rows = new ArrayList<>();
    try {
      for (String statement : statements) {
        rows.clear();
        try {
          TableResult result = flink.executeSql(statement);
          if (statement.startsWith("SELECT")) result.collect().forEachRemaining(row -> rows.add(row.toString()));
          if (statement.startsWith("INSERT")) result.await();
        } catch (Exception failure) {
          throw new Exception(statement, failure);
        }
      }
    } finally {
      flink.getConfig().setSqlDialect(SqlDialect.DEFAULT);
    }
    return rows;
  }

  /** Runs DDL in Hive's own query engine, which the connector brings along. */
  private boolean runInHive(String database, List<String> statements) throws Exception {
    HiveConf conf = new HiveConf(catalog.getHiveConf());
    conf.setBoolean("hive.cbo.enable", false); // The Calcite on this class path is Flink's.
    SessionState session = SessionState.start(conf);
    session.setCurrentDatabase(database);
    for (String statement : statements) {
      CommandProcessorResponse response = new Driver(conf).run(statement);
      if (response.getResponseCode() != 0) throw new Exception(statement, response.getException());
    }
    SessionState.detachSession();
    return true;
  }

  /** From the records themselves: HiveCatalog hides this parameter. */
  private List<String> storedIsGeneric(String database, List<String> tables) throws Exception {
    IMetaStoreClient client = Hive.get(catalog.getHiveConf()).getMSC();
    List<String> values = new ArrayList<>();
    for (String table : tables) values.add(client.getTable(database, table).getParameters().get("is_generic"));
    return values;
  }

  private Object perform(String action, String database, List<String> arguments) throws Exception {
    flink.useDatabase(database);
    return switch (action) {
      case "sql" -> run(SqlDialect.DEFAULT, arguments);
      case "hive-sql" -> run(SqlDialect.HIVE, arguments);
      case "hive" -> runInHive(database, arguments);
      case "command" -> new ProcessBuilder(arguments).inheritIO().start().waitFor();
      case "is-generic" -> storedIsGeneric(database, arguments);
      case "describe" -> new Description(flink, catalog, database).facts();
      case "write" -> {
        ApiObjects.write(catalog, database);
        yield true;
      }
      default -> throw new IllegalArgumentException(action);
    };
  }

  public static void main(String[] args) throws Exception {
    String scratch = new File(args[2]).getAbsoluteFile().getParent();
    for (String key : List.of("hive.exec.scratchdir", "hive.exec.local.scratchdir", "hive.downloaded.resources.dir")) {
      System.setProperty(key, scratch + "/" + key);
    }
    ObjectMapper json = new ObjectMapper();
    FlinkSide side = new FlinkSide(args[0]);
    Map<String, List<String>> steps = json.readerForMapOf(List.class).readValue(new File(args[1]));
    Map<String, Object> results = new LinkedHashMap<>();
    steps.forEach((name, step) -> {
      try {
        results.put(name, Map.of("value", side.perform(step.get(0), step.get(1), step.subList(2, step.size()))));
      } catch (Exception | LinkageError failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        results.put(name, Map.of("error", trace.toString()));
      }
    });
    json.writeValue(new File(args[2]), results);
    System.exit(0);
  }
}
